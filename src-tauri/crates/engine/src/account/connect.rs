//! Choosing a server.

use clawtray_model::{Id, Kind};
use clawtray_remote::{Address, Cause, Listed, Outage, Remote, Token};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Account, TokenHome};
use crate::{Engine, Result, sync::SyncState};

/// How many of our projects to ask for by id, when the server lists none of them.
const PROJECTS_TO_TRY: usize = 24;

/// What to do if the server shares no project with the one that our data came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum OnOtherServer {
    /// Change nothing, and fail with [`crate::ErrorCode::OtherServer`].
    #[default]
    Ask,
    /// It is the same server, emptied or rebuilt. Keep everything, and offer to re-create what it lacks.
    Keep,
    /// Start afresh. Unsent changes are set aside until their own server is connected again.
    Switch,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Connected {
    pub server: String,
    pub token: TokenHome,
    /// How many changes for the previous server were set aside.
    pub set_aside: usize,
    /// How many changes that had been set aside for this server are back in the queue.
    pub brought_back: usize,
}

/// A server has no identity of its own, so it is known by its projects' ids.
pub(crate) async fn is_same_server(remote: &Remote, listed: &[Listed], known: &[Id]) -> Result<bool> {
    if listed.iter().any(|project| known.contains(&project.record.id())) {
        return Ok(true);
    }
    let hidden = remote.fetch_all(Kind::Project, &known[..known.len().min(PROJECTS_TO_TRY)]).await?;
    Ok(hidden.iter().any(|(_, found)| found.is_some()))
}

impl Engine {
    /// Checks that `typed` is an OpenClaw server which accepts the token, and makes it the server.
    /// With no `token`, the one stored for that origin is used. It pulls nothing.
    pub async fn connect(
        &self,
        typed: &str,
        token: Option<Token>,
        on_other: OnOtherServer,
    ) -> Result<Connected> {
        let remote = self.reach(typed, token.as_ref()).await?;
        let (address, listed) = (remote.address().clone(), remote.projects().await?);
        let _replay = self.stop_replay().await?;

        let (previous, known, unsent) = self.read(|db| {
            let unsent = db.queue_length()? + db.recovered_count()?;
            Ok((db.document::<Account>()?.address, db.base_ids(Kind::Project)?, unsent))
        })?;
        let is_other = if known.is_empty() {
            unsent > 0 && previous.is_some_and(|previous| previous != address)
        } else {
            !is_same_server(&remote, &listed, &known).await?
        };
        if is_other && on_other == OnOtherServer::Ask {
            return Err(other_server().into());
        }
        let returning = self.find_set_aside(&remote, &listed).await?;
        if let Some(token) = token {
            self.keep_token(address.origin(), token).await?;
        }
        let connected = self.write(|work| {
            let set_aside = if is_other && on_other == OnOtherServer::Switch { work.set_aside()? } else { 0 };
            let brought_back = returning.map_or(Ok(0), |place| work.bring_back(place))?;
            work.tx.amend(|state: &mut SyncState| {
                state.outage = None;
                state.is_vouched_for = is_other;
                state.cursor.take_if(|_| is_other);
            })?;
            let account = work.tx.amend(|account: &mut Account| {
                account.address = Some(address.clone());
                account.clone()
            })?;
            Ok(Connected {
                server: address.to_string(),
                token: self.token_home(&account),
                set_aside,
                brought_back,
            })
        })?;
        self.wake();
        Ok(connected)
    }

    /// Tries what `typed` may mean, until something answers.
    async fn reach(&self, typed: &str, given: Option<&Token>) -> Result<Remote> {
        let account: Account = self.read(|db| Ok(db.document()?))?;
        let mut first_outage = None;
        for address in Address::candidates(typed)? {
            let token = match given {
                Some(token) => Some(token.clone()),
                None => {
                    self.load_token_of(&account, address.origin(), true).await;
                    self.token_for(&account, &address.origin())?
                }
            };
            let remote = Remote::new(address, token, self.options.transport.clone(), None);
            match remote.introduce().await {
                Ok(_) => return Ok(remote),
                // The other scheme may do better. A bad certificate is never a reason to try plain HTTP.
                Err(outage)
                    if matches!(
                        outage.cause,
                        Cause::Unreachable | Cause::Interrupted | Cause::NotOpenClaw
                    ) =>
                {
                    first_outage.get_or_insert(outage);
                }
                Err(outage) if outage.cause == Cause::Insecure => {
                    return Err(first_outage.unwrap_or(outage).into());
                }
                Err(outage) => return Err(outage.into()),
            }
        }
        let mut outage = first_outage.expect("there is always a candidate");
        if outage.cause == Cause::Unreachable {
            outage.message += " Check the address and its port, which is usually 3876.";
        }
        Err(outage.into())
    }
}

pub(crate) fn other_server() -> Outage {
    Outage::new(Cause::OtherServer, "This server shares no project with the one that your tasks came from.")
}
