//! Replies on their way into the cache. They are saved in batches, so that no request waits for the disk.

use std::{collections::HashMap, sync::Arc, time::Duration};

use clawtray_engine::{Result, web::CachedReply};
use parking_lot::Mutex;
use tokio::{sync::Notify, time::sleep};

use crate::session::Session;

const BATCH_WINDOW: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Unsaved {
    replies: Mutex<HashMap<String, CachedReply>>,
    arrived: Notify,
    /// Held while writing to the cache, so that writes land in order.
    pub saving: Mutex<()>,
}

impl Unsaved {
    pub fn add(&self, reply: CachedReply) {
        let mut replies = self.replies.lock();
        if reply.status == 200 || !replies.contains_key(&reply.url) {
            replies.insert(reply.url.clone(), reply);
        }
        self.arrived.notify_one();
    }

    pub fn forget_files(&self) {
        self.replies.lock().retain(|_, reply| !reply.is_file);
    }
}

impl Session {
    pub async fn keep_saving(self: Arc<Self>) {
        loop {
            self.unsaved.arrived.notified().await;
            sleep(BATCH_WINDOW).await;
            self.save().await;
        }
    }

    pub async fn save(self: &Arc<Self>) {
        if let Err(error) = self.blocking(Self::save_now).await {
            tracing::warn!(
                "the web dashboard's replies could not be kept for offline use: {}",
                error.for_log()
            );
        }
    }

    fn save_now(&self) -> Result<()> {
        let _saving = self.unsaved.saving.lock();
        let batch: Vec<_> = std::mem::take(&mut *self.unsaved.replies.lock()).into_values().collect();
        if batch.is_empty() { Ok(()) } else { self.engine.cache_replies(&self.site, &batch) }
    }

    pub async fn cached(self: &Arc<Self>, url: &str) -> Result<Option<CachedReply>> {
        let url = url.to_owned();
        self.blocking(move |session| session.save_now().and_then(|()| session.engine.cached_reply(&url)))
            .await
    }
}
