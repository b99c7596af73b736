//! The command that the demo and the end-to-end tests drive.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
};

#[tokio::test]
async fn the_binary_obeys_its_input_and_exits_when_it_closes() {
    let mut process = Command::new(env!("CARGO_BIN_EXE_clawtray-standin"))
        .args(["--sample", "--generate", "10", "--flavour", "later", "--time-zone", "Europe/Berlin"])
        .env("STANDIN_TOKEN", "secret")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = process.stdin.take().unwrap();
    let mut output = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
    let url = format!("{}/api/stats", output.next().unwrap());
    assert_eq!(crate::client().get(&url).send().await.unwrap().status(), 401);

    for (command, answer, status) in [
        ("", "ok: cut", None),
        ("", "ok: restore", Some(200)),
        ("mode database-down", "ok: mode database-down", Some(500)),
        ("mode sideways", "error: ", Some(500)),
        ("mode 502", "ok: mode 502", Some(502)),
        ("latency 1", "ok: latency 1", Some(502)),
        ("cut", "ok: cut", None),
    ] {
        writeln!(input, "{command}").unwrap();
        assert!(output.next().unwrap().starts_with(answer), "{command}");
        let reply = crate::client().get(&url).bearer_auth("secret").send().await;
        assert_eq!(reply.ok().map(|reply| reply.status().as_u16()), status, "{command}");
    }
    drop(input);
    assert!(process.wait().unwrap().success());
}
