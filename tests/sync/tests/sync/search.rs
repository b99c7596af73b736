//! Finding tasks by their words.

use clawtray_engine::model::Timestamp;
use clawtray_sync_tests::Device;
use serde_json::json;

#[test]
fn search_ignores_case_and_accents_reads_cjk_and_takes_punctuation_as_text() {
    let device = Device::new(Timestamp::UNIX_EPOCH, |_| {});
    let titles = ["Café in der Straße", "更新API文档", "Say \"hello\" AND wave", "Re-run build*"];
    let ids = titles.map(|title| device.add(json!({"title": title})));
    let found = |text| {
        let mut found = Vec::new();
        let visit = |task: clawtray_engine::model::TaskObject| {
            found.push(task.title);
            Ok(())
        };
        device.each_task(text, false, None, visit).unwrap();
        found
    };
    let searches = [
        &["CAFE", "café strasse", "caf"][..],
        &["文档", "新", "api 更新"],
        &["\"hello", "AND", "\"hello\" wave"],
        &["re-run", "-run", "build*", "*build"],
    ];
    for (title, searches) in titles.iter().zip(searches) {
        searches.iter().for_each(|text| assert_eq!(found(text), [*title], "{text}"));
    }
    assert_eq!(found("\" * -").len(), 4);

    device.set(ids[0], json!({"title": "Tea", "description": "Oolong"}));
    assert_eq!((found("cafe").len(), found("oolong").len()), (0, 1));
}
