//! What the windows may ask, and what they get back. Each [`Call`] has the [`Reply`] of the same name.

use std::collections::BTreeMap;

use clawtray_engine::{
    Aged, Backup, ConflictItem, Connected, Detail, Encryption, Error, ErrorCode, ExportFormat, ImportOptions,
    ImportReport, MirrorBatch, MirrorCursor, MirrorShelf, OnOtherServer, Overview, Page, Progress,
    ProjectEdit, QueueItem, RecoveredItem, Resolution, Reverted, Reviewed, Roster, Salvage, Settings,
    SyncStatus, TaskEdit, ViewEdit, ViewState,
    model::{Fields, Id, Project, SavedView, Side, TaskObject, listing::Query, quick_add::QuickAdd},
    remote::{AgentAction, HistoryEntry},
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// It has no `Debug`, because `Connect` holds the token.
#[derive(Deserialize, TS)]
#[serde(tag = "command", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Call {
    /// Does nothing: the floor against which the others are timed.
    Ping,
    Start,
    /// Where the tray asked the window to go, if anywhere. Ask at start and on `shown`.
    TakePlace,
    Desktop,
    StartAtLogin {
        on: bool,
    },
    CloseWindow,
    Quit,
    /// Answers `closing` or `quitting` when typed text could not be saved: brings the window back.
    Stay,
    OpenWebDashboard,
    OpenLink {
        url: String,
    },

    /// One page for each that is asked for.
    Pages {
        asked: Vec<PageRequest>,
    },
    IdsIn {
        query: Query,
        offset: usize,
        count: usize,
    },
    Locate {
        query: Query,
        id: Id,
    },
    Overview,
    CurrentId {
        id: Id,
    },
    Detail {
        id: Id,
    },
    FieldIn {
        ids: Vec<Id>,
        field: String,
    },
    Markdown {
        source: String,
    },

    AddTask {
        fields: Fields,
    },
    PreviewQuickAdd {
        text: String,
        literal: bool,
    },
    QuickAdd {
        text: String,
        literal: bool,
        defaults: Fields,
    },
    /// What was left in this window's quick-add box.
    UnfinishedLine,
    KeepUnfinishedLine {
        text: String,
    },
    LastEdit,
    EditTasks {
        edit: TaskEdit,
    },
    ReplaceWithCopy {
        id: Id,
        set: Fields,
    },
    EditProject {
        edit: ProjectEdit,
    },
    EditView {
        edit: ViewEdit,
    },
    OpenView {
        id: Id,
    },
    Undo,
    Redo,

    /// Asks for a file, unless `again` says to take the last one. No reply value means that none was chosen.
    Import {
        options: ImportOptions,
        again: bool,
    },
    Export {
        format: ExportFormat,
    },

    ChangeSettings {
        #[ts(type = "Partial<import('./Settings').Settings>")]
        changes: Fields,
    },
    ChangeViewState {
        #[ts(type = "Partial<import('./ViewState').ViewState>")]
        changes: Fields,
    },

    /// An empty token means the one already stored for that server, if any.
    Connect {
        address: String,
        token: String,
        on_other: OnOtherServer,
    },
    /// Answers when the round is over.
    Sync {
        full: bool,
    },
    Status,
    Queue {
        limit: u32,
    },
    Failed {
        limit: u32,
    },
    Retry {
        id: Option<String>,
    },
    Discard {
        id: String,
    },
    Conflicts {
        limit: u32,
    },
    ResolveConflict {
        id: i64,
        resolution: Resolution,
    },
    ResolveAll {
        side: Option<Side>,
    },

    AllTasks,
    ClearQueue,
    ClearState,
    Recovered {
        limit: u32,
    },
    /// With no id, all of them.
    ApplyRecovered {
        id: Option<String>,
    },
    DiscardRecovered {
        id: Option<String>,
    },
    Recovery,
    DismissRecovery,
    Backups,
    BackUp,
    RestoreBackup {
        name: String,
    },

    MirrorStart,
    Mirror {
        cursor: MirrorCursor,
    },
    SavedState,
    Salvage {
        found: Salvage,
    },
    Conceal {
        shelf: MirrorShelf,
        record: Fields,
    },
    Reveal {
        shelf: MirrorShelf,
        records: Vec<Fields>,
    },
    EraseBrowserStorage,

    Encryption,
    /// With no passphrase, the keyring is used. Answers with the recovery key, if there is a new one.
    Encrypt {
        passphrase: Option<String>,
        renew: bool,
    },
    Decrypt,
    /// With no secret, the keyring shows its own dialog.
    Unlock {
        secret: Option<String>,
    },

    Roster {
        fresh: bool,
    },
    History {
        id: Id,
    },
    Act {
        id: Id,
        action: AgentAction,
    },
}

#[derive(Serialize, TS)]
#[serde(tag = "command", content = "value", rename_all = "camelCase")]
pub enum Reply {
    Ping(()),
    Start(Start),
    TakePlace(Option<Place>),
    Desktop(Desktop),
    StartAtLogin(()),
    CloseWindow(()),
    Quit(()),
    Stay(()),
    OpenWebDashboard(()),
    OpenLink(()),

    Pages(Vec<Page>),
    IdsIn(Vec<Id>),
    Locate(Option<usize>),
    Overview(Overview),
    CurrentId(Option<Id>),
    Detail(Option<Box<Detail>>),
    FieldIn(BTreeMap<Id, Fields>),
    Markdown(String),

    AddTask(TaskObject),
    PreviewQuickAdd(QuickAdd),
    QuickAdd(TaskObject),
    UnfinishedLine(String),
    KeepUnfinishedLine(()),
    LastEdit(String),
    EditTasks(TaskObject),
    ReplaceWithCopy(TaskObject),
    EditProject(Project),
    EditView(SavedView),
    OpenView(ViewState),
    Undo(Option<Reverted>),
    Redo(Option<Reverted>),

    Import(Option<ImportReport>),
    Export(Option<u32>),

    ChangeSettings(Settings),
    ChangeViewState(ViewState),

    Connect(Connected),
    Sync(SyncStatus),
    Status(SyncStatus),
    Queue(Vec<QueueItem>),
    Failed(Vec<QueueItem>),
    Retry(usize),
    Discard(QueueItem),
    Conflicts(Vec<ConflictItem>),
    ResolveConflict(ConflictItem),
    ResolveAll(usize),

    AllTasks(Vec<TaskObject>),
    ClearQueue(usize),
    ClearState(usize),
    Recovered(Vec<RecoveredItem>),
    ApplyRecovered(Reviewed),
    DiscardRecovered(Reviewed),
    Recovery(Option<String>),
    DismissRecovery(()),
    Backups(Vec<Backup>),
    BackUp(Backup),
    RestoreBackup(Backup),

    MirrorStart(MirrorCursor),
    Mirror(Option<MirrorBatch>),
    SavedState(String),
    Salvage(()),
    Conceal(Fields),
    Reveal(Vec<Fields>),
    EraseBrowserStorage(()),

    Encryption(Encryption),
    Encrypt(Option<String>),
    Decrypt(()),
    Unlock(()),

    Roster(Aged<Roster>),
    History(Aged<Vec<HistoryEntry>>),
    Act(()),
}

#[derive(Deserialize, TS)]
pub struct PageRequest {
    pub query: Query,
    pub offset: usize,
    pub limit: usize,
}

/// All that a window needs before its first paint.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Start {
    pub state: ViewState,
    pub settings: Settings,
    pub status: SyncStatus,
    pub has_tasks: bool,
    #[ts(as = "String")]
    pub today: clawtray_engine::model::Date,
}

/// The settings that the OS holds, and what it allows.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Desktop {
    pub start_at_login: bool,
    pub has_global_shortcuts: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Place {
    NeedsYou,
    SyncCentre,
    Task { id: Id },
}

/// Sent to a window under the name `shell`. The engine's events come under `engine`.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum ShellEvent {
    /// A window that already existed has been brought up.
    Shown,
    /// The window is being put away. Save what is being typed.
    Closing,
    /// Save what is being typed, then call `quit`.
    Quitting,
    /// How far an import or export has come.
    Transfer {
        progress: Progress,
    },
    StartAtLogin {
        on: bool,
    },
}

/// What a failed call rejects with.
#[derive(Debug, Serialize, TS)]
pub struct Failure {
    pub message: String,
    pub code: Option<ErrorCode>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), code: error.code() }
    }
}
