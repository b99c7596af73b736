use clawtray_engine::OnOtherServer;
use clawtray_standin::{Fault, Flavour, Options, Rule, Server};
use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

use crate::rig::{Rig, TOKEN, Window, text};

/// An HTTP client would tidy the target, or fill in the host.
async fn raw(window: &Window, target: &str, host: &str) -> u16 {
    let mut stream = TcpStream::connect(window.address()).await.unwrap();
    let cookie = window.cookie_pair();
    let request =
        format!("GET {target} HTTP/1.1\r\nHost: {host}\r\nCookie: {cookie}\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).await.unwrap();
    reply.split(' ').nth(1).unwrap().parse().unwrap()
}

#[tokio::test]
async fn without_this_launchs_cookie_nothing_is_served_or_forwarded() {
    let rig = Rig::new().await;
    let earlier = rig.window.cookie_pair().to_owned();
    let rig = rig.restart().await;
    rig.server.clear_requests();
    for cookie in ["", "clawtray_window=", &earlier] {
        for path in ["/", "/api/projects", "/api/tasks/all", "/.clawtray/state", "/.clawtray/enter?"] {
            let request = rig.window.client.get(format!("{}{path}", rig.window.gateway.origin()));
            assert_eq!(text(request.header("cookie", cookie)).await.0, 403, "{path}");
        }
    }
    assert_eq!(rig.server.requests(), []);
}

#[tokio::test]
async fn the_entrance_works_once_and_gives_a_cookie_that_no_script_or_disk_sees() {
    let Rig { window, .. } = &Rig::new().await;
    assert_eq!(text(window.client.get(window.gateway.entrance())).await.0, 403);
    assert_eq!(window.cookie.split_once("; ").unwrap().1, "Path=/; HttpOnly; SameSite=Strict");
    assert!(!window.cookie.contains(window.gateway.entrance().split_once('?').unwrap().1));
}

#[tokio::test]
async fn another_host_or_origin_is_refused_even_with_the_cookie() {
    let Rig { window, link, .. } = &Rig::new().await;
    assert_eq!(raw(window, "/api/stats", window.address()).await, 200);
    assert_eq!(raw(window, "/api/stats", &window.address().replace("127.0.0.1", "rebound.test")).await, 403);
    let from = |name, value: &str| text(window.request("GET", "/api/stats").header(name, value));
    assert_eq!(from("origin", window.gateway.origin()).await.0, 200);
    for (name, value) in [("origin", &*link.url()), ("origin", "null"), ("sec-fetch-site", "same-site")] {
        assert_eq!(from(name, value).await.0, 403, "{name}: {value}");
    }
}

#[tokio::test]
async fn no_target_or_redirect_leads_to_another_server() {
    let Rig { window, link, .. } = &Rig::new().await;
    let other = Server::default();
    let other_link = other.listen().await;
    let url = format!("{}/api/stats", other_link.url());
    assert_eq!(raw(window, &url, window.address()).await, 403);
    assert_eq!(raw(window, &url["http:".len()..], window.address()).await, 400);

    link.inject(Rule::new("GET", "/away", Fault::Redirect(url)));
    let reply = window.request("GET", "/away").send().await.unwrap();
    assert_eq!((reply.status().as_u16(), reply.headers().get("location")), (503, None));
    assert_eq!(other.requests(), []);
}

#[tokio::test]
async fn under_a_sub_path_nothing_climbs_out_and_redirects_stay_in_the_gateway() {
    let Rig { window, link, .. } = &Rig::with(Flavour::Later, "/claw").await;
    for (target, status) in [
        ("/api/stats", 200),
        ("/claw/api/stats", 200),
        ("/../claw/api/stats", 400),
        ("/%2e%2E/claw/api/stats", 400),
        ("/api/..%2f..%2fadmin", 400),
        ("/..%5cadmin", 400),
        ("/..;/admin", 400),
    ] {
        assert_eq!(raw(window, target, window.address()).await, status, "{target}");
    }
    link.inject(Rule::new("GET", "/moved", Fault::Redirect(format!("{}/reports?a=1", link.url()))));
    link.inject(Rule::new("GET", "/out", Fault::Redirect("/admin".into())));
    assert_eq!(window.request("GET", "/moved").send().await.unwrap().headers()["location"], "/reports?a=1");
    assert_eq!(window.get("/out").await.0, 503);
}

#[tokio::test]
async fn the_token_goes_to_the_server_and_reaches_neither_the_page_nor_the_disk() {
    let rig = Rig::new().await;
    let direct = rig.window.client.get(rig.link.url());
    assert!(text(direct).await.1.contains(TOKEN));
    rig.link.inject(Rule::new(
        "GET",
        "/api/settings",
        Fault::Reply(200, json!({"token": TOKEN}).to_string()),
    ));

    let page = rig.window.navigate("/").await.1;
    let settings = text(rig.window.request("GET", "/api/settings").bearer_auth("the-pages")).await.1;
    assert!(page.contains("Stand-in dashboard") && !page.contains(TOKEN));
    assert_eq!(settings, r#"{"token":"added-by-clawtray"}"#);
    assert_eq!(rig.server.requests().pop().unwrap().authorization, Some(format!("Bearer {TOKEN}")));
    assert!(!rig.window.gateway.window_script().contains(TOKEN));

    rig.window.gateway.close().await;
    let files = std::fs::read_dir(rig.device.data_dir()).unwrap();
    let stored: Vec<u8> =
        files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap_or_default()).collect();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("Stand-in dashboard") && !stored.contains(TOKEN));
}

#[tokio::test]
async fn the_port_is_freed_on_closing_kept_between_launches_and_given_up_while_taken() {
    let Rig { window, device, .. } = Rig::new().await;
    let first = window.address().to_owned();
    window.gateway.close().await;
    let squatter = TcpListener::bind(&first).await.unwrap();

    let mut fallbacks = Vec::new();
    for _ in 0..2 {
        let window = Window::open(&device).await;
        fallbacks.push(window.address().to_owned());
        window.gateway.close().await;
    }
    assert!(fallbacks[0] != first && fallbacks[1] == fallbacks[0]);
    drop(squatter);
    assert_eq!(Window::open(&device).await.address(), first);
}

#[tokio::test]
async fn another_server_gets_nothing_of_the_old_ones() {
    let rig = Rig::new().await;
    rig.window.navigate("/").await;
    rig.window.json("/api/projects").await;
    let rig = rig.restart().await;
    let other = Server::new(Options { seed: 1, ..Options::default() }).listen().await;
    rig.device.connect(&other.url(), None, OnOtherServer::Switch).await.unwrap();

    assert!(rig.window.gateway.is_outdated());
    assert_eq!(rig.window.send("POST", "/api/tasks", &json!({"title": "For the old one"})).await.0, 503);
    other.cut();
    let rig = rig.restart().await;
    assert_eq!(rig.window.navigate("/").await.0, 503);
    assert_eq!(rig.window.get("/api/projects").await.0, 503);
    assert_eq!(rig.device.web_site().unwrap().0.ports.len(), 1);
}
