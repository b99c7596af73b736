//! Showing and changing settings, under keys such as `conflict-strategy`.

use clawtray_engine::{
    Engine, Error, Result, Settings,
    model::{
        Fields,
        fields::{json, one},
        task_object::object,
    },
};
use heck::{ToKebabCase, ToLowerCamelCase};
use serde_json::Value;

use crate::output::{Output, table, value_text};

fn by_key(settings: &Settings) -> Fields {
    object(Some(json(settings))).into_iter().map(|(name, value)| (name.to_kebab_case(), value)).collect()
}

pub fn run(engine: &Engine, out: Output, key: Option<String>, text: Option<String>) -> Result<()> {
    let mut all = by_key(&engine.settings()?);
    let Some(key) = key.map(|key| key.to_kebab_case()) else {
        return out.print(&all, |all| {
            table(["KEY", "VALUE"], 1, all.iter().map(|(key, value)| [key.clone(), value_text(value)]))
        });
    };
    if !all.contains_key(&key) {
        let keys = all.keys().cloned().collect::<Vec<_>>().join(", ");
        return Err(Error::NotFound(format!("setting called “{key}”. There are {keys}")));
    }
    if let Some(text) = text {
        let value = match (&by_key(&Settings::default())[&key], text.as_str()) {
            (Value::Bool(_), "true" | "on") => true.into(),
            (Value::Bool(_), "false" | "off") => false.into(),
            (Value::Null, "") => Value::Null,
            _ => text.into(),
        };
        all = by_key(&engine.change_settings(&one(&key.to_lower_camel_case(), value))?);
    }
    out.print(&all[&key], value_text)
}
