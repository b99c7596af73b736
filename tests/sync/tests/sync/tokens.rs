//! The bearer token and the keyring. These run on the real clock, because the keyring has threads of its own.

use std::fs;

use clawtray_engine::{
    KeyringState, OnOtherServer, TokenHome,
    remote::{Cause, Token},
};
use clawtray_standin::Flavour;
use clawtray_sync_tests::Device;
use serde_json::json;

use crate::{
    app::App,
    world::{TOKEN, World, standin},
};

async fn sign_in(world: &World, device: &Device, token: &str) -> TokenHome {
    device.connect(&world.url, Token::parse(token).unwrap(), OnOtherServer::Ask).await.unwrap().token
}

#[tokio::test]
async fn the_token_lives_in_the_keyring_and_in_no_file() {
    let world = standin(Flavour::Later).await.over_sockets();
    let mut device = world.new_device_without_token();
    assert_eq!(sign_in(&world, &device, TOKEN).await, TokenHome::Keyring);
    device.restart();
    device.drain().await;
    assert_eq!(device.keyring.secrets.lock()[&world.url], TOKEN);
    for file in fs::read_dir(device.data_dir())
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
    {
        assert!(!String::from_utf8_lossy(&fs::read(file).unwrap()).contains(TOKEN));
    }

    let other_origin = world.server().listen().await;
    world.server().clear_requests();
    device.connect(&other_origin.url(), None, OnOtherServer::Ask).await.unwrap_err();
    assert!(world.server().requests().iter().all(|request| request.authorization.is_none()));
}

#[tokio::test]
async fn with_no_keyring_the_token_lasts_until_the_app_quits() {
    let world = standin(Flavour::Later).await;
    let mut device = world.new_device_without_token();
    *device.keyring.state.lock() = KeyringState::Missing;
    assert_eq!(sign_in(&world, &device, TOKEN).await, TokenHome::Memory);
    assert_eq!(device.drain().await.token, TokenHome::Memory);
    device.restart();
    assert_eq!(device.round().await.summary, "Token needed");
}

#[tokio::test]
async fn a_keyring_that_is_unlocked_after_login_resumes_sync_without_a_restart() {
    let world = standin(Flavour::Later).await;
    let mut device = world.new_device_without_token();
    sign_in(&world, &device, TOKEN).await;
    *device.keyring.state.lock() = KeyringState::Locked;
    device.restart();
    let app = App::start(&device).await;
    let id = device.add(json!({"title": "While locked"}));
    app.within(60, |status| status.outage.is_some_and(|outage| outage.message.contains("keyring"))).await;

    *device.keyring.state.lock() = KeyringState::Ready;
    app.within(60, |status| status.pending == 0).await;
    assert_eq!(world.task(id)["title"], "While locked");
}

#[tokio::test]
async fn a_401_pauses_the_queue_until_a_new_token_is_given() {
    for flavour in Flavour::ALL {
        let world = standin(flavour).await;
        let device = world.new_device_without_token();
        sign_in(&world, &device, TOKEN).await;
        world.server().set_token(Some("rotated"));
        let id = device.add(json!({"title": "Waiting"}));
        let status = device.round().await;
        assert!(status.is_paused() && status.outage.unwrap().cause == Cause::Token);
        assert!(device.queue(9).unwrap().iter().all(|item| item.retries == 0));

        sign_in(&world, &device, "rotated").await;
        device.drain().await;
        assert_eq!(world.task(id)["title"], "Waiting");
    }
}
