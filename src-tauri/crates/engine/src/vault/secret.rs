//! A 256-bit key, which can't be printed or serialised and is wiped when dropped.

use aes_gcm::{
    Aes256Gcm, Nonce,
    aead::{Aead, Generate, KeyInit, Payload},
};
use hkdf::Hkdf;
use sha2::Sha256;
use zeroize::Zeroizing;

const PASSPHRASE_ROUNDS: u32 = 600_000;
const NONCE_BYTES: usize = 12;
/// How much longer sealing makes a message: the nonce and the tag.
pub(super) const OVERHEAD: usize = NONCE_BYTES + 16;

#[derive(Clone, Default)]
pub(super) struct Secret(Zeroizing<[u8; 32]>);

impl Secret {
    pub fn random() -> Self {
        Self(Zeroizing::new(Generate::generate()))
    }

    pub fn from_passphrase(passphrase: &str, salt: &[u8]) -> Self {
        let mut key = Self::default();
        pbkdf2::pbkdf2_hmac::<Sha256>(passphrase.as_bytes(), salt, PASSPHRASE_ROUNDS, &mut *key.0);
        key
    }

    /// Reads what [`Self::spell`] wrote, in either case and however it has been spaced.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = Zeroizing::new(text.replace(|c: char| c == '-' || c.is_whitespace(), ""));
        let mut key = Self::default();
        hex::decode_to_slice(&*digits, &mut *key.0).ok().map(|()| key)
    }

    /// Eight groups of eight hexadecimal digits.
    pub fn spell(&self) -> Zeroizing<String> {
        let groups = Zeroizing::new(self.0.chunks(4).map(hex::encode).collect::<Vec<_>>());
        Zeroizing::new(groups.join("-"))
    }

    pub fn expose(&self) -> &[u8; 32] {
        &self.0
    }

    /// A key for one purpose, which says nothing about this one.
    pub fn derive(&self, purpose: &str) -> Self {
        let mut key = Self::default();
        Hkdf::<Sha256>::new(None, &*self.0).expand(purpose.as_bytes(), &mut *key.0).expect("it is one block");
        key
    }

    /// A fresh nonce and then the AES-256-GCM ciphertext. It opens only with the same `context`.
    pub fn seal(&self, plain: &[u8], context: &str) -> Vec<u8> {
        let nonce = Nonce::generate();
        let sealed = self.cipher().encrypt(&nonce, Payload { msg: plain, aad: context.as_bytes() });
        [&nonce[..], &sealed.expect("no message comes near 64 GiB")].concat()
    }

    /// `None` if the key or the context is another, or if anything was altered.
    pub fn open(&self, sealed: &[u8], context: &str) -> Option<Zeroizing<Vec<u8>>> {
        let (nonce, msg) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        self.cipher().decrypt(nonce.into(), Payload { msg, aad: context.as_bytes() }).ok().map(Zeroizing::new)
    }

    pub fn unwrap_key(&self, wrapped: &[u8], context: &str) -> Option<Self> {
        Some(Self(Zeroizing::new(self.open(wrapped, context)?[..].try_into().ok()?)))
    }

    fn cipher(&self) -> Aes256Gcm {
        Aes256Gcm::new(self.expose().into())
    }
}
