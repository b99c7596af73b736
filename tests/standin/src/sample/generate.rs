//! Many tasks for benchmarks. Words are drawn unevenly, as in real text, so that a search can
//! match most tasks or almost none.

use fastrand::Rng;
use serde_json::{Value, json};
use uuid::Uuid;

use super::{day, hours_ago};
use crate::Server;

// Each list is separated by commas, with its commonest entries first.
const PROJECTS: &str = "Platform,Website,Operations,Research,Mobile,Billing,Support,Data,\
    Security,Documentation,Home lab,Releases";
const VERBS: &str = "Fix,Review,Update,Add,Check,Investigate,Document,Remove,Migrate,Test,Plan,\
    Measure,Simplify,Automate,Translate,Audit,Rewrite,Schedule,Compare,Archive,Restore,Tune";
const QUALITIES: &str = "new,old,slow,nightly,broken,shared,weekly,flaky,public,staging,unused,\
    encrypted,regional,duplicate,experimental,quarterly,offline,temporary";
const THINGS: &str = "backup,report,dashboard,login page,search index,invoice export,certificate,\
    database,release notes,alert,cache,webhook,newsletter,firewall rule,onboarding guide,queue,\
    image pipeline,price list,calendar feed,load balancer,changelog,sitemap,thermostat,glossary,\
    café menu,résumé template,検索機能,数据备份,صفحة البداية,панель управления";
const OCCASIONS: &str = "before the release,for the next review,after the upgrade,on mobile,\
    in production,for large accounts,during the night,behind the proxy,without downtime,\
    on the second site,under heavy load,for the audit";
const FINDINGS: &str = "fails about once a day,takes longer than it used to,needs a second look,\
    has no owner,works only after a restart,is missing from the runbook,uses too much memory,\
    shows the wrong time zone,was approved last week,loses its settings,is ready to try";
const LABELS: &str = "bug,feature,ops,docs,research,security,design,performance,routine,content,\
    database,network,cost,release,monitoring,translation";
const STATUSES: &str = "completed,backlog,ready,in_progress,review,blocked";
const PRIORITIES: &str = "medium,low,high,critical";
const OWNERS: &str = "main,ops-agent,coder,research-agent";
const REPEATS: &str = "weekly,daily,monthly";

/// Adds `count` tasks, none hidden, and returns the projects made for them. They were last
/// changed between an hour and a year ago, so an incremental pull finds nothing new.
pub fn generate(server: &Server, count: usize, seed: u64) -> Vec<Uuid> {
    let mut rng = Rng::with_seed(seed);
    let names = PROJECTS.split(',').take(1 + count / 100);
    let year = 24 * 365;
    let projects: Vec<Uuid> = names
        .map(|name| server.create(hours_ago(server, year + 1), "/api/projects", json!({ "name": name })))
        .collect();
    // The last top-level task of each project, for later ones to refer to.
    let mut latest: Vec<Option<Uuid>> = vec![None; projects.len()];
    for made in 0..count {
        let project = skewed(&mut rng, projects.len());
        let mut fields = task(&mut rng, server);
        match (latest[project], rng.u8(..100)) {
            (Some(parent), 0..10) => fields["parent_task_id"] = json!(parent),
            (Some(dependency), 10..15) => fields["dependency_ids"] = json!([dependency]),
            _ => {}
        }
        let top_level = fields["parent_task_id"].is_null();
        let age = year - (year - 1) * made as i64 / count as i64;
        let id = server.add_task_at(hours_ago(server, age), projects[project], fields);
        if top_level {
            latest[project] = Some(id);
        }
    }
    projects
}

/// An index that favours the start of a list.
fn skewed(rng: &mut Rng, len: usize) -> usize {
    // Drawn as `u32`, since `usize` gives other numbers on other platforms.
    let mut draw = || rng.u32(..len as u32) as usize;
    draw().min(draw())
}

fn pick(rng: &mut Rng, list: &'static str) -> &'static str {
    let entries: Vec<_> = list.split(',').collect();
    entries[skewed(rng, entries.len())]
}

fn task(rng: &mut Rng, server: &Server) -> Value {
    let mut labels: Vec<_> = (0..rng.u8(..4)).map(|_| pick(rng, LABELS)).collect();
    labels.sort_unstable();
    labels.dedup();
    let mut task = json!({
        "title": title(rng),
        "description": description(rng),
        "status": pick(rng, STATUSES),
        "priority": pick(rng, PRIORITIES),
        "labels": labels,
    });
    if rng.u8(..100) < 60 {
        task["owner"] = json!(pick(rng, OWNERS));
    }
    if rng.u8(..100) < 30 {
        task["estimated_effort"] = json!(f64::from(rng.u8(1..33)) / 2.0);
    }
    if rng.u8(..100) < 45 {
        let due = rng.i64(-30..120);
        task["due_date"] = json!(day(server, due));
        match rng.u8(..100) {
            0..30 => task["start_date"] = json!(day(server, due - rng.i64(1..15))),
            30..35 => task["recurrence_rule"] = json!(pick(rng, REPEATS)),
            _ => {}
        }
    }
    task
}

fn title(rng: &mut Rng) -> String {
    let [verb, quality, thing, occasion] = [VERBS, QUALITIES, THINGS, OCCASIONS].map(|list| pick(rng, list));
    match rng.u8(..10) {
        0 => format!("{verb} the {thing}"),
        1..3 => format!("{verb} the {quality} {thing}"),
        3..5 => format!("{verb} {thing} {} {occasion}", rng.u32(100..100_000)),
        _ => format!("{verb} the {quality} {thing} {occasion}"),
    }
}

fn description(rng: &mut Rng) -> String {
    let sentences = |rng: &mut Rng, most: u8| {
        let sentences = (0..rng.u8(1..=most)).map(|_| {
            let [quality, thing, finding, occasion] =
                [QUALITIES, THINGS, FINDINGS, OCCASIONS].map(|list| pick(rng, list));
            format!("The {quality} {thing} {finding} {occasion}.")
        });
        sentences.collect::<Vec<_>>().join(" ")
    };
    match rng.u8(..100) {
        0..35 => String::new(),
        35..88 => sentences(rng, 3),
        _ => {
            let background = sentences(rng, 10);
            let steps = (0..rng.u8(2..7)).map(|_| format!("- [ ] {}\n", title(rng)));
            let steps: String = steps.collect();
            let run = rng.u32(..);
            format!("## Background\n\n{background}\n\n## Steps\n\n{steps}\nSeen in run `{run:08x}`.")
        }
    }
}
