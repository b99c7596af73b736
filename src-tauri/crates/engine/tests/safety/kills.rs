//! A process that switches encryption on and off without end is killed, again and again.

use std::{
    env,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Command, Stdio},
    thread,
    time::Instant,
};

use crate::home::{Home, KEYRING, add, titles};

const HOME: &str = "CLAWTRAY_TEST_HOME";
const KILLS: u32 = 30;

#[test]
#[ignore = "it is the process that the test below kills"]
fn switch_for_ever() {
    let Some(home) = env::var_os(HOME) else { return };
    let engine = Home(home.into()).open();
    loop {
        eprintln!("cycle");
        engine.turn_encryption_on(&KEYRING).unwrap();
        engine.turn_encryption_off().unwrap();
    }
}

#[test]
fn a_switch_survives_a_kill_at_any_point() {
    let (_folder, home) = Home::new();
    let bystander = home.open();
    add(&bystander, "zanzibarquokka");
    let mut cut_off = 0;
    for kill in 1..=KILLS {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--ignored", "--nocapture", "switch_for_ever"]).env(HOME, &home.0);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let [began, ended] = [(); 2].map(|()| {
            assert_eq!(lines.next().unwrap().unwrap(), "cycle");
            Instant::now()
        });
        // The delay is the input here: it spreads the kills over one whole cycle.
        thread::sleep((ended - began) * kill / KILLS);
        child.kill().unwrap();
        child.wait().unwrap();

        cut_off += u32::from(bystander.encryption().unfinished);
        add(&bystander, "zanzibarquokka");
        let engine = home.open();
        assert_eq!(titles(&engine).len() as u32, 1 + kill);
        assert_eq!((engine.encryption().unfinished, engine.recovery().unwrap()), (false, None));
        // Reading the file itself drops this process's SQLite locks, so a copy is searched.
        if engine.is_encrypted() {
            assert_eq!(home.copy().1.holding("zanzibarquokka"), [] as [PathBuf; 0]);
        }
    }
    assert!(cut_off > 0, "no kill fell inside a switch");
}
