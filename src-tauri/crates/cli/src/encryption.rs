//! Turning encryption on and off, and unlocking. No secret is ever an argument.

use std::io::{self, IsTerminal};

use clap::Subcommand;
use clawtray_engine::{Encryption, Engine, Error, KeyHome, Protection, RecoveryKey, Result};
use serde::Serialize;

use crate::output::Output;

#[derive(Subcommand)]
pub enum EncryptionAction {
    /// Encrypt, and show the recovery key once
    On(Under),
    /// Decrypt the database and its backups
    Off,
    /// Say whether it is on. This works on a locked store too
    Status,
    /// Keep the key under a new passphrase or keyring entry, and show a new recovery key
    Renew(Under),
}

#[derive(clap::Args)]
pub struct Under {
    /// Use a passphrase in place of the keyring. It is asked for, or read from CLAWTRAY_PASSPHRASE
    #[arg(long)]
    passphrase: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome<'a> {
    #[serde(flatten)]
    encryption: Encryption,
    #[serde(skip_serializing_if = "Option::is_none")]
    recovery_key: Option<&'a str>,
}

fn given_secret() -> Option<String> {
    std::env::var("CLAWTRAY_PASSPHRASE").ok().filter(|secret| !secret.is_empty())
}

/// Leaves a locked store locked if there is nobody to ask. The command then says why it can't run.
pub fn unlock(engine: &Engine) -> Result<()> {
    let Some(why) = engine.is_encrypted().then(|| engine.encryption().locked).flatten() else {
        return Ok(());
    };
    match given_secret() {
        Some(secret) => engine.unlock(&secret),
        None if !io::stdin().is_terminal() => Ok(()),
        None => engine
            .unlock_keyring()
            .or_else(|_| engine.unlock(&rpassword::prompt_password(format!("{why}\nUnlock with: "))?)),
    }
}

fn protection(under: &Under) -> Result<Protection> {
    let is_attended = io::stdin().is_terminal();
    let passphrase = match given_secret() {
        _ if !under.passphrase => return Ok(Protection::Keyring { may_prompt: is_attended }),
        _ if is_attended => {
            let typed = rpassword::prompt_password("New passphrase: ")?;
            let is_same = typed == rpassword::prompt_password("Once more: ")?;
            is_same.then_some(typed).ok_or("The two passphrases differ. Nothing was changed.")
        }
        given => given.ok_or("There is no terminal to ask at. Put the passphrase in CLAWTRAY_PASSPHRASE."),
    };
    Ok(Protection::Passphrase(passphrase.map_err(|why| Error::Refused(why.into()))?.into()))
}

pub fn run(engine: &Engine, out: Output, action: EncryptionAction) -> Result<()> {
    let key = match action {
        EncryptionAction::On(under) => engine.turn_encryption_on(&protection(&under)?)?,
        EncryptionAction::Renew(under) => Some(engine.renew_protection(&protection(&under)?)?),
        EncryptionAction::Off => engine.turn_encryption_off().map(|()| None)?,
        EncryptionAction::Status => None,
    };
    let outcome =
        Outcome { encryption: engine.encryption(), recovery_key: key.as_ref().map(RecoveryKey::expose) };
    out.print(&outcome, |Outcome { encryption, recovery_key }| {
        let state = match encryption.key_home {
            Some(KeyHome::Keyring) => "Encryption is on, with its key in the keyring.",
            Some(KeyHome::Passphrase) => "Encryption is on, under a passphrase.",
            None if encryption.enabled => "Encryption is on.",
            None => "Encryption is off.",
        };
        let lines = [
            Some(state.to_owned()),
            encryption.locked.clone(),
            encryption
                .unfinished
                .then(|| "A switch is unfinished. It goes on when the store is next opened.".into()),
            (encryption.key_home.is_some() && !encryption.has_recovery_key)
                .then(|| "There is no recovery key yet. Run `clawtray-cli encryption on` to get one.".into()),
            recovery_key.map(|key| {
                format!("Keep this recovery key away from this computer. It is shown only once:\n\n  {key}")
            }),
        ];
        lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
    })
}
