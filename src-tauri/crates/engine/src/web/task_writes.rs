//! The page's task operations. Each is one edit in the queue, and one step of undo.

use clawtray_model::{
    Conflict, Fields, Id, Reason, Record, Shelf, Side, Status, Task, Update, change::is_fixed,
    conflict::clashes_of, fields::*,
};
use clawtray_remote::{
    Extra,
    web::{Edit, Sent, TaskWrite},
};

use crate::{Engine, Error, Notice, Result, sync::date_line, work::Work};

pub struct Written {
    pub task: Task,
    /// The old dashboard has added a next occurrence of its own, which it never sends. Until it
    /// loads its list again it would show that beside the real one.
    pub has_phantom: bool,
}

impl Engine {
    /// The old dashboard shows no sign of a write that failed, so whatever is not kept also raises a notice.
    pub fn web_write(&self, id: Id, write: &mut TaskWrite) -> Result<Written> {
        let mut left_out = None;
        let written = self.edit(|work| {
            let before = work.tx.task(id)?;
            if let TaskWrite::Create(sent) | TaskWrite::Update(sent) = write {
                let agents = work.tx.cached_reply(&Extra::Agents.route())?;
                sent.set_context(date_line(work.tx)?, agents.as_ref().map(|reply| &reply.body[..]));
            }
            let task = match (&*write, &before) {
                // The old dashboard repeats a create whose reply it missed.
                (TaskWrite::Create(_), Some(made)) => made.clone(),
                (TaskWrite::Create(sent), None) => work.add_task_as(id, &sent.fields())?,
                (TaskWrite::Update(sent), _) => work.update_from_page(id, sent, &mut left_out)?,
                (TaskWrite::Shelve(shelf), _) => work.shelve_from_page(id, *shelf)?,
            };
            let record = Record::from(task.clone());
            if !work.tx.is_served(&record)? {
                work.tx.note_served(&[record], work.now.as_millisecond())?;
            }
            let has_phantom = matches!(write, TaskWrite::Update(sent) if sent.is_whole_task())
                && task.recurrence_rule.is_some()
                && task.status == Status::Completed;
            Ok(Written { task, has_phantom })
        });
        if let Some(error) = written.as_ref().err().or(left_out.as_ref()) {
            self.emit(Notice {
                title: "A change in the web dashboard was not saved".into(),
                body: error.to_string(),
            });
        }
        written
    }
}

impl Work<'_> {
    /// The newest copy that the page has of a task, and the older ones. With none, it has the task as it is.
    fn page_copies(&self, id: Id) -> Result<(Task, Vec<Task>)> {
        let mut copies: Vec<Task> = self.tx.served(id)?.into_iter().filter_map(Record::into_task).collect();
        Ok((copies.pop().map_or_else(|| self.task(id), Ok)?, copies))
    }

    fn update_from_page(&mut self, id: Id, sent: &Sent, left_out: &mut Option<Error>) -> Result<Task> {
        let (current, (newest, older)) = (self.task(id)?, self.page_copies(id)?);
        let Edit { seen, mut set, doubtful } = sent.edit(&older, &newest);
        // As on the server, such a field does not cost the rest of the form.
        if self.tx.create_of(id)?.is_none_or(|create| create.sent.is_some()) {
            *left_out = set.keys().find(|field| is_fixed(field)).cloned().map(Error::Fixed);
            set.retain(|field, _| !is_fixed(field));
        }
        self.keep_doubtful(&current.clone().into(), &doubtful, &set)?;
        if set.is_empty() {
            return Ok(current);
        }
        let task = self.edit_task(id, &pick(&Record::from(seen).fields(), &set), &set)?;
        // The page has written these into its own copy, so from now on sending them back is an echo.
        // A value that the copy can't hold is one that tidying has mended, and the reply has that.
        self.tx.amend_served(id, |copy| _ = copy.set(&set))?;
        Ok(task)
    }

    /// Puts the value that did not stay into the conflict list, one click from being restored.
    fn keep_doubtful(&mut self, current: &Record, doubtful: &Fields, set: &Fields) -> Result<()> {
        let mut clashes = clashes_of(&Update::between(&current.fields(), doubtful), current, None);
        for clash in &mut clashes {
            clash.kept = Some(if set.contains_key(&clash.path[0]) { Side::Yours } else { Side::Theirs });
        }
        if clashes.is_empty() {
            return Ok(());
        }
        self.raise(Conflict::new(current, Reason::BothEdited, clashes, self.now), None)
    }

    fn shelve_from_page(&mut self, id: Id, shelf: Shelf) -> Result<Task> {
        // A delete starts from all that the page showed, so that it can't bury work that it did not.
        let seen = match shelf {
            Shelf::Deleted => Record::from(self.page_copies(id)?.0).fields(),
            _ => Fields::new(),
        };
        self.edit_task(id, &seen, &one(SHELF, shelf))
    }
}
