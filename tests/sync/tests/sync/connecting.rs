//! Choosing a server, and changing it.

use std::{net::TcpListener, thread};

use clawtray_engine::{
    Error, ErrorCode, Health, OnOtherServer,
    model::Side,
    remote::{Cause, Token},
};
use clawtray_standin::{Backup, Fault, Flavour, Mode, Rule};
use openssl::{
    asn1::Asn1Time,
    hash::MessageDigest,
    pkey::PKey,
    rsa::Rsa,
    ssl::{SslAcceptor, SslMethod},
    x509::{X509, X509Name},
};
use serde_json::json;

use crate::world::{World, servers, standin, standins};

#[tokio::test]
async fn local_work_on_two_devices_is_uploaded_into_one_inbox() {
    for world in servers().await {
        let devices = [world.new_device(), world.new_device()];
        let ids = devices.each_ref().map(|device| device.add(json!({"title": "Before connecting"})));
        assert_eq!(devices[0].status().unwrap().health, Health::Local);
        for device in &devices {
            world.connect(device).await;
        }
        tokio::join!(devices[0].drain(), devices[1].drain());
        let inbox = &world.task(ids[0])["project_id"];
        assert_eq!(&world.task(ids[1])["project_id"], inbox);
        assert_eq!(
            world.ok("GET", &format!("projects/{}", inbox.as_str().unwrap()), json!(null))["name"],
            "Inbox"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn an_inbox_that_the_server_already_has_is_joined() {
    for world in standins().await {
        let (inbox, device) = (world.server().add_project("inbox"), world.new_device());
        let id = device.add(json!({"title": "Before connecting"}));
        world.connect(&device).await;
        device.drain().await;
        assert_eq!((&world.task(id)["project_id"], world.server().projects().len()), (&json!(inbox), 2));
    }
}

#[tokio::test]
async fn an_address_works_as_people_type_it_also_below_a_path() {
    let world = World::standin(Flavour::Later, "UTC", "/openclaw").await.over_sockets();
    let (device, bare) = (world.new_device(), world.url.trim_start_matches("http://"));
    for typed in [bare.into(), format!(" {bare}/ "), format!("{}/api", world.url)] {
        assert_eq!(device.connect(&typed, None, OnOtherServer::Ask).await.unwrap().server, world.url);
        device.add(json!({"title": typed}));
        device.drain().await;
    }
    assert_eq!(world.server().task_count(), 3);
}

#[tokio::test]
async fn a_wrong_address_a_wrong_token_and_another_program_each_have_their_own_message() {
    let world = standin(Flavour::Later).await.over_sockets();
    let device = world.new_device_without_token();
    let refusal = async |token| {
        let error =
            device.connect(&world.url, Token::parse(token).unwrap(), OnOtherServer::Ask).await.unwrap_err();
        assert_eq!(device.status().unwrap().server, None);
        error.to_string()
    };
    world.link().cut();
    assert!(refusal("").await.contains("Check the address"));
    world.link().restore();
    assert_eq!(refusal("").await, "The server asks for a token.");
    assert_eq!(refusal("wrong").await, "The server did not accept the token.");
    for reply in [Fault::Reply(200, r#"{"tasks": []}"#.into()), Fault::Reply(404, "Not here".into())] {
        world.fail("GET", "stats", reply);
        assert!(refusal("").await.starts_with("That is not an OpenClaw server"));
    }
    world.server().set_mode(Mode::LoginPage);
    assert!(refusal("").await.contains("login page"));
}

/// Answers one TLS handshake on loopback, with a certificate that nobody has vouched for.
fn self_signed_listener() -> u16 {
    let key = PKey::from_rsa(Rsa::generate(2048).unwrap()).unwrap();
    let (mut name, mut certificate) = (X509Name::builder().unwrap(), X509::builder().unwrap());
    name.append_entry_by_text("CN", "localhost").unwrap();
    let name = name.build();
    certificate.set_subject_name(&name).unwrap();
    certificate.set_issuer_name(&name).unwrap();
    certificate.set_pubkey(&key).unwrap();
    certificate.set_not_before(&Asn1Time::days_from_now(0).unwrap()).unwrap();
    certificate.set_not_after(&Asn1Time::days_from_now(1).unwrap()).unwrap();
    certificate.sign(&key, MessageDigest::sha256()).unwrap();
    let mut acceptor = SslAcceptor::mozilla_intermediate_v5(SslMethod::tls()).unwrap();
    acceptor.set_private_key(&key).unwrap();
    acceptor.set_certificate(&certificate.build()).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || acceptor.build().accept(listener.accept().unwrap().0).map(drop));
    port
}

#[tokio::test]
async fn a_wrong_certificate_is_named_and_nothing_is_sent_or_removed() {
    let world = standin(Flavour::Later).await;
    let (mut device, id) = (world.new_device(), world.add(json!({"title": "Before"})));
    // The address is stored while the stand-in answers for it in memory.
    let address = format!("https://127.0.0.1:{}", self_signed_listener());
    device.connect(&address, None, OnOtherServer::Ask).await.unwrap();
    device.drain().await;
    device.set(id, json!({"title": "Mine"}));
    device.options.transport = std::sync::Arc::new(clawtray_engine::remote::HttpTransport::default());
    device.restart();

    let outage = device.round().await.outage.unwrap();
    assert_eq!(outage.cause, Cause::Certificate, "{outage}");
    assert_eq!((device.queued().retries, &device.shown(id)["title"]), (0, &json!("Mine")));
}

#[tokio::test]
async fn a_redirect_is_not_followed_so_the_token_stays_with_its_origin() {
    let (world, elsewhere) = (standin(Flavour::Later).await.over_sockets(), standin(Flavour::Current).await);
    let (device, id) = world.shared(json!({"title": "Before"})).await;
    device.set(id, json!({"title": "Mine"}));
    let target = format!("{}/api/stats", elsewhere.url);
    world.link().inject(Rule::new("*", "", Fault::Redirect(format!("{target}?session=secret"))).always());
    let outage = device.round().await.outage.unwrap();
    assert!(outage.message.contains(&target) && !outage.message.contains("secret"));
    assert_eq!((elsewhere.server().requests(), device.queued().retries), (Vec::new(), 0));
}

#[tokio::test]
async fn a_new_address_for_the_same_server_keeps_everything() {
    for world in standins().await.into_iter().map(World::over_sockets) {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.set(id, json!({"title": "Mine"}));
        let moved = world.server().listen().await;
        world.link().cut();
        assert_eq!(device.connect(&moved.url(), None, OnOtherServer::Ask).await.unwrap().set_aside, 0);
        device.drain().await;
        assert_eq!(world.task(id)["title"], "Mine");
    }
}

#[tokio::test]
async fn another_server_never_gets_the_first_ones_queue_which_waits_for_its_return() {
    for world in standins().await.into_iter().map(World::over_sockets) {
        let other = standin(world.flavour).await;
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.set(id, json!({"title": "Mine"}));
        device.add(json!({"title": "New"}));
        let asked = device.connect(&other.url, None, OnOtherServer::Ask).await.unwrap_err();
        assert_eq!(asked.code(), Some(ErrorCode::OtherServer));

        assert_eq!(device.connect(&other.url, None, OnOtherServer::Switch).await.unwrap().set_aside, 3);
        device.drain().await;
        assert_eq!(other.writes(), []);
        assert!(matches!(device.task(id), Err(Error::NotFound(_))));

        assert_eq!(device.connect(&world.url, None, OnOtherServer::Switch).await.unwrap().brought_back, 3);
        device.drain().await;
        assert_eq!((&world.task(id)["title"], world.server().task_count()), (&json!("Mine"), 2));
    }
}

#[tokio::test(start_paused = true)]
async fn another_server_at_the_same_address_pauses_sync_until_the_user_vouches_for_it() {
    for world in standins().await {
        let (device, id) = world.shared(json!({"title": "Before"})).await;
        device.set(id, json!({"title": "Mine"}));
        world.server().restore(Backup::default());
        assert_eq!(
            (device.round().await.outage.unwrap().cause, world.writes()),
            (Cause::OtherServer, Vec::new())
        );

        device.connect(&world.url, None, OnOtherServer::Keep).await.unwrap();
        device.round().await;
        device.resolve_all(Some(Side::Yours)).unwrap();
        device.drain().await;
        assert_eq!(world.task(id)["title"], "Mine");
    }
}
