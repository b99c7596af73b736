//! Times bare SQLite. It prints a JSON array of milliseconds.

use std::{
    error::Error,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use clap::Parser;
use clawtray_model::{Record, search::indexed_words};
use rusqlite::{Connection, params_from_iter, types::Value};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// `database` is a plain one of Clawtray's. It is only read; scratch files go beside it.
#[derive(Parser)]
enum Floor {
    /// Commits of one small row each, synced to disk, at the five a second that edits are timed at
    Commit { database: PathBuf, times: usize },
    /// For each word, the newest 100 tasks that have a word beginning so; for "", of all tasks
    Query { database: PathBuf, words: Vec<String> },
    /// Inserting every task and queued change into an empty database with the same indexes
    Insert { database: PathBuf },
}

fn main() -> Result<()> {
    let times = match Floor::parse() {
        Floor::Commit { database, times } => commit(&database, times)?,
        Floor::Query { database, words } => query(&database, &words)?,
        Floor::Insert { database } => vec![insert(&database)?],
    };
    println!("{times:?}");
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> rusqlite::Result<T>) -> Result<f64> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed().as_secs_f64() * 1e3)
}

fn scratch(beside: &Path) -> Result<(Connection, tempfile::TempDir)> {
    let folder = tempfile::tempdir_in(beside.parent().ok_or("the database has no folder")?)?;
    let connection = Connection::open(folder.path().join("floor.db"))?;
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
    Ok((connection, folder))
}

fn commit(database: &Path, times: usize) -> Result<Vec<f64>> {
    let (db, _folder) = scratch(database)?;
    db.execute_batch("CREATE TABLE t (text TEXT)")?;
    let commit = |_| {
        std::thread::sleep(Duration::from_millis(200));
        timed(|| db.execute("INSERT INTO t VALUES ('one small row')", []))
    };
    (0..times).map(commit).collect()
}

fn rows(db: &Connection, sql: &str) -> rusqlite::Result<Vec<Vec<Value>>> {
    let mut statement = db.prepare(sql)?;
    let columns = statement.column_count();
    statement.query_map([], |row| (0..columns).map(|column| row.get(column)).collect())?.collect()
}

fn query(database: &Path, words: &[String]) -> Result<Vec<f64>> {
    let db = Connection::open(database)?;
    let time = |word: &String| {
        let found = if word.is_empty() {
            "1".into()
        } else {
            format!("key IN (SELECT rowid FROM search('\"{word}\"*'))")
        };
        let newest =
            format!("SELECT key FROM tasks WHERE active AND {found} ORDER BY created_ms DESC LIMIT 100");
        timed(|| rows(&db, &format!("SELECT coalesce(edited, base) FROM records WHERE key IN ({newest})")))
    };
    words.iter().map(time).collect()
}

fn insert(database: &Path) -> Result<f64> {
    let (source, (mut db, _folder)) = (Connection::open(database)?, scratch(database)?);
    let schema = "SELECT sql FROM sqlite_schema
                  WHERE tbl_name IN ('records', 'tasks', 'queue', 'search') AND type != 'trigger' AND sql IS NOT NULL";
    for sql in source.prepare(schema)?.query_map([], |row| row.get::<_, String>(0))? {
        db.execute_batch(&sql?)?;
    }
    let mut tables = Vec::new();
    for table in ["records", "tasks", "queue"] {
        tables.push((table, rows(&source, &format!("SELECT * FROM {table}"))?));
    }
    let mut words = Vec::new();
    for row in rows(&source, "SELECT key, coalesce(edited, base) FROM records")? {
        if let [key, Value::Text(json)] = &row[..]
            && let Record::Task(task) = serde_json::from_str(json)?
        {
            words.push(vec![key.clone(), indexed_words(&task).into()]);
        }
    }
    tables.push(("search (rowid, words)", words));

    timed(|| {
        let transaction = db.transaction()?;
        for (table, rows) in tables.iter().filter(|(_, rows)| !rows.is_empty()) {
            let slots = vec!["?"; rows[0].len()].join(", ");
            let mut statement = transaction.prepare(&format!("INSERT INTO {table} VALUES ({slots})"))?;
            rows.iter().try_for_each(|row| statement.execute(params_from_iter(row)).map(drop))?;
        }
        transaction.commit()
    })
}
