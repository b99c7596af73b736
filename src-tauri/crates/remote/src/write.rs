//! Writes. Each gives the record as the server holds it afterwards.

use std::collections::BTreeSet;

use clawtray_model::{Fields, Id, Kind, Record, Shelf, Task, fields::*};
use http::Method;
use serde_json::{Value, json};

use crate::{Failure, Remote, dates, encode, read::route_of};

impl Remote {
    /// Creates a record that has been through [`crate::creatable`].
    pub async fn create(&self, record: &Record) -> Result<Record, Failure> {
        let id = record.as_task().map(|task| task.id);
        self.echo(Method::POST, route_of(record.kind()), encode::create(record), record.kind(), id).await
    }

    /// Carries out one step from [`crate::next_write`]. `None` means that the record is gone for good.
    ///
    /// Deleted subtasks stop their parent from being deleted, so those given are detached first.
    pub async fn write(
        &self,
        current: &Record,
        step: &Fields,
        deleted_subtasks: &[Id],
    ) -> Result<Option<Record>, Failure> {
        let (kind, id) = (current.kind(), current.id());
        let route = format!("{}/{id}", route_of(kind));
        let patch = |body| self.echo(Method::PATCH, &route, body, kind, Some(id));
        match (current, read::<Shelf>(step, SHELF)) {
            (Record::Project(_), _) => patch(encode::project_patch(step)).await.map(Some),
            (Record::View(_), Some(_)) => match self.call(Method::DELETE, &route, None).await {
                Ok(_) | Err(Failure::NotFound(_)) => Ok(None),
                Err(failure) => Err(failure),
            },
            (Record::Task(_), Some(Shelf::Deleted)) => {
                for subtask in deleted_subtasks {
                    self.call(Method::PATCH, &format!("api/tasks/{subtask}"), Some(&json!({PARENT: null})))
                        .await?;
                }
                self.call(Method::DELETE, &route, None).await?;
                self.read_result(current).await
            }
            (Record::Task(_), Some(shelf)) => {
                let action = if shelf == Shelf::Archived { "archive" } else { "restore" };
                let mut reply = self.call(Method::POST, &format!("{route}/{action}"), None).await?;
                let task = reply.get_mut("task").map(Value::take).unwrap_or_default();
                self.expect(kind, Some(id), task).map(|listed| Some(listed.record))
            }
            (Record::Task(task), None) if step.contains_key(DEPENDENCIES) => {
                self.change_dependency(task, &read(step, DEPENDENCIES).unwrap_or_default()).await?;
                self.read_result(current).await
            }
            _ => patch(step.clone().into()).await.map(Some),
        }
    }

    async fn change_dependency(&self, task: &Task, goal: &BTreeSet<Id>) -> Result<(), Failure> {
        if task.shelf != Shelf::Active {
            return Err(Failure::Refused(
                "Restore the task first: the server can't change its dependencies.".into(),
            ));
        }
        let body = match task.dependency_ids.difference(goal).next() {
            Some(unwanted) => json!({"remove": [unwanted]}),
            None => json!({"add": [goal.difference(&task.dependency_ids).next()]}),
        };
        match self.call(Method::POST, &format!("api/tasks/{}/dependencies", task.id), Some(&body)).await {
            // Every successful addition ends in this error.
            Err(Failure::Failed(error)) if error == "newDeps is not defined" => Ok(()),
            other => other.map(drop),
        }
    }

    /// Reads a task back after a write whose reply does not hold it. By now the write has happened,
    /// so a failure here must not be reported as one that rules that out.
    async fn read_result(&self, known: &Record) -> Result<Option<Record>, Failure> {
        self.refresh(known).await.map_err(|failure| match failure {
            Failure::Unavailable(outage) => crate::Outage::new(crate::Cause::Database, outage.message).into(),
            other => Failure::Failed(other.to_string()),
        })
    }

    /// A write that the server answers with the record.
    async fn echo(
        &self,
        method: Method,
        route: &str,
        body: Value,
        kind: Kind,
        id: Option<Id>,
    ) -> Result<Record, Failure> {
        let reply = self.call(method, route, Some(&body)).await?;
        let learnt = [START, DUE]
            .into_iter()
            .find_map(|field| dates::learn(body[field].as_str()?, reply[field].as_str()?));
        if learnt.is_some() {
            *self.date_line.lock() = learnt;
        }
        self.expect(kind, id, reply).map(|listed| listed.record)
    }
}
