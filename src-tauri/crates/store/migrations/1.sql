-- Tasks, projects and saved views, as JSON. `base` is the server's copy, null until it has one.
-- `edited` is `base` with the queue applied, null when nothing is queued. The user sees
-- coalesce(edited, base).
CREATE TABLE records (
  key INTEGER PRIMARY KEY,
  id BLOB NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  base TEXT,
  edited TEXT
) STRICT;
CREATE INDEX records_by_kind ON records (kind) WHERE kind != 'task';

-- Two indexes over the visible tasks, under the keys of `records`.
CREATE TABLE tasks (
  key INTEGER PRIMARY KEY,
  active INTEGER NOT NULL,
  created_ms INTEGER NOT NULL,
  project BLOB NOT NULL,
  parent BLOB,
  facets BLOB NOT NULL
) STRICT;
CREATE INDEX tasks_by_age ON tasks (created_ms);
CREATE INDEX tasks_by_parent ON tasks (parent) WHERE parent IS NOT NULL;

-- Words arrive already split and folded, so the tokenizer only has to find the spaces.
CREATE VIRTUAL TABLE search USING fts5 (
  words, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii', prefix = '1 2'
);

-- AUTOINCREMENT: a replay walks the queue by `seq`, so a number must never come twice.
CREATE TABLE queue (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  subject BLOB NOT NULL,
  creates INTEGER NOT NULL,
  state TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX queue_by_subject ON queue (subject);
CREATE INDEX queue_by_state ON queue (state) WHERE state != 'waiting';

-- Unsent changes that wait for review. `creates` is the id of the record that one would create.
CREATE TABLE recovered (
  id TEXT NOT NULL UNIQUE,
  entered_ms INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  creates BLOB,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX recovered_in_order ON recovered (entered_ms, seq);
CREATE INDEX recovered_creates ON recovered (creates) WHERE creates IS NOT NULL;

CREATE TABLE conflicts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  subject BLOB NOT NULL,
  holds INTEGER,
  reviewed INTEGER NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX conflicts_by_subject ON conflicts (subject);
CREATE INDEX conflicts_to_review ON conflicts (holds) WHERE NOT reviewed;

-- The newest revisions, each naming the record that it touched.
CREATE TABLE change_log (revision INTEGER PRIMARY KEY, id BLOB NOT NULL, key INTEGER) STRICT;

-- One row for each record touched by each of the latest edits.
CREATE TABLE history (
  step INTEGER NOT NULL,
  n INTEGER NOT NULL,
  undone INTEGER NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (step, n)
) STRICT, WITHOUT ROWID;

-- The server picks its own ids for projects and views. These are the ones they had before.
CREATE TABLE aliases (old BLOB PRIMARY KEY, new BLOB NOT NULL) STRICT, WITHOUT ROWID;

-- Settings, sync bookkeeping and the like, as JSON by name.
CREATE TABLE documents (name TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;

-- The last reply to each of the server's other GET routes.
CREATE TABLE cache (url TEXT PRIMARY KEY, fetched_ms INTEGER NOT NULL, body TEXT NOT NULL) STRICT;

-- The web dashboard's files and the last reply to each of its requests. The body comes last, so that
-- reading the other columns never walks through it.
CREATE TABLE api_cache (
  url TEXT PRIMARY KEY,
  is_file INTEGER NOT NULL,
  fetched_ms INTEGER NOT NULL,
  status INTEGER NOT NULL,
  content_type TEXT NOT NULL,
  body BLOB NOT NULL
) STRICT;

-- The copies of each task that the web dashboard was given. `replaced_ms` is null for the newest.
CREATE TABLE served (n INTEGER PRIMARY KEY, id BLOB NOT NULL, replaced_ms INTEGER, body TEXT NOT NULL) STRICT;
CREATE INDEX served_by_id ON served (id);
CREATE INDEX served_by_age ON served (replaced_ms) WHERE replaced_ms IS NOT NULL;

-- Every edit and every sync needs these counts, which would otherwise each take a scan.
CREATE TABLE counters (name TEXT PRIMARY KEY, n INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO counters VALUES ('queue', 0), ('base_tasks', 0), ('recovered', 0);
CREATE TRIGGER count_recovered AFTER INSERT ON recovered
  BEGIN UPDATE counters SET n = n + 1 WHERE name = 'recovered'; END;
CREATE TRIGGER count_reviewed AFTER DELETE ON recovered
  BEGIN UPDATE counters SET n = n - 1 WHERE name = 'recovered'; END;
CREATE TRIGGER count_queued AFTER INSERT ON queue
  BEGIN UPDATE counters SET n = n + 1 WHERE name = 'queue'; END;
CREATE TRIGGER count_unqueued AFTER DELETE ON queue
  BEGIN UPDATE counters SET n = n - 1 WHERE name = 'queue'; END;
CREATE TRIGGER count_base_added AFTER INSERT ON records WHEN new.kind = 'task' AND new.base IS NOT NULL
  BEGIN UPDATE counters SET n = n + 1 WHERE name = 'base_tasks'; END;
CREATE TRIGGER count_base_removed AFTER DELETE ON records WHEN old.kind = 'task' AND old.base IS NOT NULL
  BEGIN UPDATE counters SET n = n - 1 WHERE name = 'base_tasks'; END;
CREATE TRIGGER count_base_changed AFTER UPDATE OF base ON records
  WHEN new.kind = 'task' AND (old.base IS NULL) != (new.base IS NULL)
  BEGIN UPDATE counters SET n = n + iif(new.base IS NULL, -1, 1) WHERE name = 'base_tasks'; END;
