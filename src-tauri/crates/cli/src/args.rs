//! The command line's grammar and help.

use clap::{Parser, Subcommand, ValueEnum};
use clawtray_engine::model::Side;

use crate::{
    encryption::EncryptionAction,
    recovery::{BackupAction, RecoveredAction},
    transfer::{Format, Import},
};

const AFTER_HELP: &str = "\
Only `connect`, `sync` and `doctor` use the network. Every other command works offline, and queues its change.
An ID may be any unique beginning of one.

Exit status: 0 done, 1 refused or failed, 2 wrong usage, 3 `sync` could not finish.

Environment:
  CLAWTRAY_DATA_DIR  where everything is stored
  CLAWTRAY_TOKEN     used instead of the token in the keyring
  CLAWTRAY_PASSPHRASE  unlocks an encrypted store: the passphrase or the recovery key";

const FIELDS_HELP: &str = "\
Fields:
  title, description, owner, category
  status            backlog, ready, in_progress, blocked, review, completed
  priority          low, medium, high, critical
  due_date, start_date              YYYY-MM-DD
  estimated_effort, actual_effort   a number
  recurrence_rule   daily, weekly, monthly, yearly
  labels, dependency_ids            comma-separated
  parent_task_id    a task's ID
  project           a project's name or id
  metadata.KEY      any text

An empty value clears the field. For example:
  clawtray-cli add 'Renew the certificate' due_date=2027-03-01 labels=ops,tls
  clawtray-cli edit 4f2a owner=ops-agent due_date=";

/// Tasks for the OpenClaw dashboard, offline first. It shares its data with the Clawtray app.
#[derive(Parser)]
#[command(name = "clawtray-cli", version, after_help = AFTER_HELP)]
pub struct Args {
    /// Print one JSON value instead of text
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check a server and store its address
    Connect(Connect),
    /// Add a task
    #[command(after_help = FIELDS_HELP)]
    Add {
        /// Taken literally
        #[arg(allow_hyphen_values = true)]
        title: String,
        #[arg(value_name = "FIELD=VALUE", value_parser = assignment)]
        fields: Vec<String>,
    },
    /// Change a task's fields
    #[command(after_help = FIELDS_HELP)]
    Edit(Edit),
    /// Replace a task with a changed copy: the way to give a synced task another project or repeat rule
    Replace(Edit),
    /// Complete a task
    Done { id: String },
    /// Put a completed task back in the backlog
    Reopen { id: String },
    /// Archive a task
    Archive { id: String },
    /// Bring back an archived or deleted task
    Restore { id: String },
    /// Delete a task, keeping its subtasks. It can be restored
    Delete { id: String },
    /// Undo the last edit, made here or in the window
    Undo,
    /// Redo the last edit that was undone
    Redo,
    /// Show one task in full
    Show { id: String },
    /// List tasks, newest first
    List {
        /// Only tasks with words that begin so, in their title, description, labels or owner
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        search: Option<String>,
        /// At most this many
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
        /// Archived and deleted tasks too
        #[arg(long)]
        all: bool,
    },
    /// List projects, or change one
    Projects {
        #[command(subcommand)]
        action: Option<ProjectAction>,
    },
    /// Pull from the server and send what is waiting
    Sync {
        /// Pull every task, not only those changed lately
        #[arg(long)]
        full: bool,
    },
    /// Say how sync stands, as of its last try
    Status,
    /// List waiting and failed changes, or retry or discard them
    Queue {
        #[command(subcommand)]
        action: Option<QueueAction>,
    },
    /// List open and settled conflicts with both values, or decide them
    Conflicts {
        #[command(subcommand)]
        action: Option<ConflictAction>,
    },
    /// List recovered changes, which are sent only at your word, or apply or discard them
    Recovered {
        #[command(subcommand)]
        action: Option<RecoveredAction>,
    },
    /// List the backups, make one, or restore one. A damaged database is rebuilt from them by itself
    Backup {
        #[command(subcommand)]
        action: Option<BackupAction>,
    },
    /// Encrypt everything that Clawtray stores, or stop doing so
    Encryption {
        #[command(subcommand)]
        action: EncryptionAction,
    },
    /// Import tasks from a JSON or CSV file, all or nothing. `undo` takes it back
    Import(Import),
    /// Write every task to standard output, archived and deleted ones too
    Export {
        #[arg(long, default_value = "json")]
        format: Format,
    },
    /// Show the settings, or show or change one
    #[command(
        after_help = "For example: clawtray-cli config conflict-strategy client-wins|server-wins|merge|ask"
    )]
    Config { key: Option<String>, value: Option<String> },
    /// Check the server, token, keyring, tray, notifications and database, and say how to fix each
    Doctor,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
pub struct Connect {
    /// For example localhost:3876, or https://example.org/openclaw
    pub url: String,
    /// Read the token from standard input and keep it in the keyring. At a terminal it is asked for when needed
    #[arg(long)]
    pub token_stdin: bool,
    /// It shares no project with the last server, but is that server: keep everything
    #[arg(long, conflicts_with = "switch")]
    pub same_server: bool,
    /// It is another server: start afresh, and set unsent changes aside for their own
    #[arg(long)]
    pub switch: bool,
}

#[derive(clap::Args)]
pub struct Edit {
    pub id: String,
    #[arg(value_name = "FIELD=VALUE", required = true, value_parser = assignment)]
    pub fields: Vec<String>,
}

#[derive(Subcommand)]
pub enum ProjectAction {
    /// Add a project
    Add {
        name: String,
        /// The name or id of the project to put it in
        #[arg(long)]
        parent: Option<String>,
    },
    /// Rename a project, given by name or id
    Rename { project: String, name: String },
    /// Archive a project
    Archive { project: String },
    /// Bring back an archived project
    Restore { project: String },
}

#[derive(Subcommand)]
pub enum QueueAction {
    /// Give one failed change, or all of them, a fresh start at the next sync
    Retry { id: Option<String> },
    /// Drop a change without sending it
    Discard { id: String },
}

#[derive(Subcommand)]
pub enum ConflictAction {
    /// Decide a conflict, or bring back the value that lost one. For a vanished task, `yours` re-creates it
    Resolve {
        /// The conflict's number, or `all` for every open one
        #[arg(value_parser = conflict_id)]
        id: ConflictId,
        keep: Keep,
        /// Fields for which to keep the other side
        #[arg(long, value_name = "FIELD", value_delimiter = ',')]
        except: Vec<String>,
    },
    /// Mark the conflicts that the strategy settled as seen
    Dismiss,
}

#[derive(Clone, Copy)]
pub enum ConflictId {
    All,
    One(i64),
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Keep {
    Yours,
    Theirs,
}

impl Keep {
    /// This side, and the other.
    pub fn sides(self) -> (Side, Side) {
        match self {
            Self::Yours => (Side::Yours, Side::Theirs),
            Self::Theirs => (Side::Theirs, Side::Yours),
        }
    }
}

fn conflict_id(word: &str) -> Result<ConflictId, std::num::ParseIntError> {
    if word == "all" { Ok(ConflictId::All) } else { word.parse().map(ConflictId::One) }
}

fn assignment(word: &str) -> Result<String, &'static str> {
    if word.contains('=') {
        Ok(word.to_owned())
    } else {
        Err("it has no “=”. Put a title of several words in quotes")
    }
}
