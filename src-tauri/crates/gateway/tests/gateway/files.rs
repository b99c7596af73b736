use clawtray_standin::{Fault, Mode, Rule};

use crate::rig::{Rig, until};

/// Loads the page and two of its modules, and gives the edition of each.
async fn load(rig: &Rig) -> [u32; 3] {
    [edition(&rig.window.navigate("/").await.1), part(rig, 1).await, part(rig, 2).await]
}

async fn part(rig: &Rig, number: u32) -> u32 {
    edition(&rig.window.get(&format!("/parts/{number}.mjs")).await.1)
}

fn edition(text: &str) -> u32 {
    let (_, rest) = text.split_once("edition ").or(text.split_once(".add(")).expect(text);
    rest[..1].parse().unwrap()
}

async fn opened_before() -> Rig {
    let rig = Rig::new().await;
    assert_eq!(load(&rig).await, [1; 3]);
    rig
}

#[tokio::test]
async fn a_page_starts_without_the_server_keeps_its_set_and_then_gets_the_upgrade_whole() {
    let rig = opened_before().await;
    rig.server.upgrade_dashboard();
    let slow = rig.link.inject(Rule::new("GET", "/parts/2.mjs", Fault::HoldBefore));
    let rig = rig.restart().await;
    assert_eq!(load(&rig).await, [1; 3]);

    slow.release();
    until(async || rig.window.bar().await["mustReload"] == true).await;
    assert_eq!(part(&rig, 1).await, 1);
    assert_eq!(load(&rig).await, [2; 3]);
    assert_eq!(rig.window.bar().await["mustReload"], false);

    rig.go_offline().await;
    assert_eq!(load(&rig.restart().await).await, [2; 3]);
}

#[tokio::test]
async fn an_upgrade_that_cannot_be_read_whole_is_not_taken() {
    let rig = opened_before().await;
    rig.server.upgrade_dashboard();
    let broken = rig.link.inject(Rule::new("GET", "/parts/2.mjs", Fault::error(500, "disk")).always());
    // A second check begins only once the first has ended.
    until(async || load(&rig).await != [1; 3] || broken.hits() > 1).await;
    assert_eq!(load(&rig).await, [1; 3]);
}

#[tokio::test]
async fn files_read_during_an_upgrade_are_read_again() {
    let rig = opened_before().await;
    rig.server.upgrade_dashboard();
    let early = rig.link.inject(Rule::new("GET", "/parts/2.mjs", Fault::HoldAfter));
    let rig = rig.restart().await;
    early.arrived().await;
    rig.server.upgrade_dashboard();
    early.release();

    until(async || rig.window.bar().await["mustReload"] == true).await;
    assert_eq!(load(&rig).await, [3; 3]);
}

#[tokio::test]
async fn a_login_page_is_not_an_upgrade() {
    let rig = Rig::new().await;
    let page = rig.window.navigate("/").await;
    rig.server.set_mode(Mode::LoginPage);
    rig.server.clear_requests();
    let probes = || rig.server.requests().iter().filter(|request| request.path == "/api/stats").count();
    until(async || rig.window.navigate("/").await != page || probes() > 1).await;
    assert_eq!(rig.window.navigate("/").await, page);
}

#[tokio::test]
async fn a_page_that_differs_every_time_does_not_hold_up_an_upgrade() {
    let rig = opened_before().await;
    for nonce in 0..50 {
        rig.link.inject(Rule::new("GET", "/frame.html", Fault::Reply(200, format!("<p>{nonce}"))));
    }
    rig.window.get("/frame.html").await;
    rig.server.upgrade_dashboard();
    until(async || load(&rig).await == [2; 3]).await;
}

#[tokio::test]
async fn a_page_opened_offline_reloads_on_the_servers_return_only_if_it_needs_to() {
    for (is_upgraded, lacks_file) in [(false, false), (true, false), (false, true)] {
        let rig = opened_before().await;
        rig.go_offline().await;
        let rig = rig.restart().await;
        load(&rig).await;
        if lacks_file {
            assert_eq!(rig.window.get("/parts/3.mjs").await.0, 503);
        }
        if is_upgraded {
            rig.server.upgrade_dashboard();
        }
        rig.come_back().await;
        until(async || rig.window.bar().await["mustReload"] == (is_upgraded || lacks_file)).await;
    }
}
