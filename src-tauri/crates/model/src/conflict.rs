//! What happens when a change meets someone else's: [`reconcile`] decides, and a [`Conflict`] keeps both values.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Clash, Id, Kind, Record, Shelf, Side, Update, fields::*, merge::merge};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    #[default]
    ClientWins,
    ServerWins,
    /// The newer edit wins, by the server's clock. A tie goes to the server.
    Merge,
    Ask,
}

impl Strategy {
    /// Who takes a clash between your edit and theirs, made at these times. `None` asks the user.
    pub fn winner(self, yours: Timestamp, theirs: Option<Timestamp>) -> Option<Side> {
        match self {
            Self::ClientWins => Some(Side::Yours),
            Self::Merge if theirs.is_some_and(|theirs| yours > theirs) => Some(Side::Yours),
            Self::Merge | Self::ServerWins => Some(Side::Theirs),
            Self::Ask => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Both sides changed the same values.
    BothEdited,
    /// You edited what was deleted on the server.
    DeletedThere,
    /// You deleted what was edited on the server.
    EditedThere,
    /// The server lost it without a trace, as after a restore from a backup.
    Vanished,
    /// The server went back to older values.
    RolledBack,
    /// A request of ours that had timed out arrived late, over a newer value.
    LateWrite,
}

impl Reason {
    pub fn explain(self) -> &'static str {
        match self {
            Self::BothEdited => "It was changed here and on the server.",
            Self::DeletedThere => "You edited it, but it was deleted on the server.",
            Self::EditedThere => "You deleted it, but it was edited on the server.",
            Self::Vanished => "It is gone from the server, which may have been restored from a backup.",
            Self::RolledBack => "The server went back to older values, as after a restore from a backup.",
            Self::LateWrite => "A delayed request overwrote a newer value, which was put back.",
        }
    }

    /// Whether one choice settles the whole conflict, instead of one for each value.
    pub fn is_all_or_nothing(self) -> bool {
        matches!(self, Self::DeletedThere | Self::Vanished)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conflict {
    /// Kept in a column of its own.
    #[serde(skip)]
    pub id: i64,
    pub kind: Kind,
    pub subject: Id,
    pub name: String,
    pub reason: Reason,
    pub clashes: Vec<Clash>,
    pub found: Timestamp,
    /// The `seq` of the change that waits for a decision. Unset once settled.
    pub holds: Option<i64>,
    /// Whether the user has decided it, or has seen how it was decided.
    pub reviewed: bool,
    /// The whole record, where nothing else would be left of it.
    pub copy: Option<Record>,
}

impl Conflict {
    pub fn new(record: &Record, reason: Reason, clashes: Vec<Clash>, found: Timestamp) -> Self {
        Self {
            id: 0,
            kind: record.kind(),
            subject: record.id(),
            name: record.name().to_owned(),
            reason,
            clashes,
            found,
            holds: None,
            reviewed: false,
            copy: None,
        }
    }
}

/// One clash for each field that `update` changes, against what the server holds.
pub fn clashes_of(update: &Update, theirs: &Record, kept: Option<Side>) -> Vec<Clash> {
    let theirs = theirs.fields();
    let value = |fields: &Fields, name: &str| fields.get(name).cloned().unwrap_or_default();
    let clash = |name: &String| Clash {
        kept,
        ..Clash::of_field(name, value(&update.before, name), value(&update.after, name), value(&theirs, name))
    };
    update.after.keys().map(clash).collect()
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// Send `update`, which now starts from the server's values, and record any clashes settled on the way.
    Send {
        update: Update,
        settled: Option<(Reason, Vec<Clash>)>,
    },
    /// Send these fields, which are not in dispute. The rest of the change comes up again afterwards.
    SendPart(Update),
    Ask(Reason, Vec<Clash>),
}

/// Decides what to do with `update`, given the server's copy and who would win a clash.
pub fn reconcile(update: &Update, server: &Record, winner: Option<Side>) -> Verdict {
    let theirs = server.fields();
    let knew_deleted = read(&update.before, SHELF) == Some(Shelf::Deleted);
    if server.shelf() == Shelf::Deleted && !knew_deleted && !update.deletes() && !update.only_detaches() {
        return Verdict::Ask(Reason::DeletedThere, clashes_of(update, server, None));
    }

    let edited_since = |(name, seen): (&String, _)| name != SHELF && !holds(&theirs, name, seen);
    if update.deletes() && server.shelf() != Shelf::Deleted && update.before.iter().any(edited_since) {
        let clashes = clashes_of(update, server, winner);
        let Some(winner) = winner else { return Verdict::Ask(Reason::EditedThere, clashes) };
        let update = match winner {
            Side::Yours => Update { after: changed(&theirs, &update.after), before: theirs },
            Side::Theirs => Update::default(),
        };
        return Verdict::Send { update, settled: Some((Reason::EditedThere, clashes)) };
    }

    let mut merged = merge(&update.before, &update.after, &theirs, winner.unwrap_or(Side::Theirs));
    if winner.is_none() && !merged.clashes.is_empty() {
        merged.fields.retain(|name, _| merged.clashes.iter().all(|clash| &clash.path[0] != name));
        let part = Update::between(&theirs, &merged.fields);
        if !part.after.is_empty() {
            return Verdict::SendPart(part);
        }
        let open = merged.clashes.into_iter().map(|clash| Clash { kept: None, ..clash });
        return Verdict::Ask(Reason::BothEdited, open.collect());
    }
    let mut rebased = Update::between(&theirs, &merged.fields);
    if rebased.deletes() {
        rebased.before = theirs;
    }
    let settled = (!merged.clashes.is_empty()).then_some((Reason::BothEdited, merged.clashes));
    Verdict::Send { update: rebased, settled }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Task;

    fn task(title: &str, shelf: Shelf) -> Record {
        Task { title: title.into(), shelf, ..Task::default() }.into()
    }

    #[test]
    fn merge_gives_the_newer_edit_the_win_and_a_tie_to_the_server() {
        let at = |second| Timestamp::from_second(second).unwrap();
        let winner = |yours, theirs| Strategy::Merge.winner(at(yours), Some(at(theirs)));
        assert_eq!(
            [winner(2, 1), winner(1, 1), winner(1, 2)],
            [Side::Yours, Side::Theirs, Side::Theirs].map(Some)
        );
    }

    #[test]
    fn an_edit_to_a_deleted_task_waits_whoever_would_win() {
        let edit = Update { before: one(TITLE, "a"), after: one(TITLE, "b") };
        let verdict = reconcile(&edit, &task("a", Shelf::Deleted), Some(Side::Yours));
        assert!(matches!(verdict, Verdict::Ask(Reason::DeletedThere, _)));
    }

    #[test]
    fn deleting_what_an_agent_has_since_edited_is_a_conflict() {
        let delete = Update { before: task("a", Shelf::Active).fields(), after: one(SHELF, Shelf::Deleted) };
        assert!(matches!(
            reconcile(&delete, &task("a", Shelf::Active), None),
            Verdict::Send { settled: None, .. }
        ));
        assert!(matches!(
            reconcile(&delete, &task("b", Shelf::Active), None),
            Verdict::Ask(Reason::EditedThere, _)
        ));
    }
}
