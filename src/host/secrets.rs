//! An extension's secrets, in memory only, and the masking of their values.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{json, suggest};

pub const MASK: &str = "[secret]";
pub const NO_STORE_ON_CLI: &str = "Spirit's CLI has no secret store, so every secret reads as unset there";
/// A shorter value would match by chance all over a result.
const SHORTEST_IN_RESULTS: usize = 4;

pub struct Secrets {
    slots: Vec<String>,
    values: BTreeMap<String, String>,
    /// Every spelling of every value so far, longest first, and whether the user gave it.
    spellings: Vec<(String, bool)>,
}

/// The environment variable that holds a secret: `api.token` gives `SPIRIT_SECRET_API_TOKEN`.
pub fn variable(key: &str) -> String {
    format!("{}{}", crate::process::SECRET_VARIABLE_PREFIX, key.to_uppercase().replace(['.', '-'], "_"))
}

pub fn require_slot(key: &str, slots: &[&str]) -> Result<(), String> {
    match slots.contains(&key) {
        true => Ok(()),
        false => Err(format!(
            "there is no secret `{key}` in `secretSlots`; {}",
            suggest::choices(key, "secrets", slots)
        )),
    }
}

impl Secrets {
    pub fn new(slots: &[&str], given: &BTreeMap<String, String>) -> Self {
        let slots = slots.iter().map(|&slot| slot.to_owned()).collect();
        let mut secrets = Self { slots, values: given.clone(), spellings: Vec::new() };
        given.values().for_each(|value| secrets.remember(value, true));
        secrets
    }

    fn remember(&mut self, value: &str, is_given: bool) {
        let in_json = json::quote(value);
        let whole =
            [value.to_owned(), in_json[1..in_json.len() - 1].to_owned()].into_iter().chain(in_urls(value));
        let lines =
            value.lines().map(|line| line.trim().to_owned()).filter(|line| line.len() >= SHORTEST_IN_RESULTS);
        self.spellings.extend(
            whole
                .chain(lines)
                .filter(|spelling| !spelling.trim().is_empty())
                .map(|spelling| (spelling, is_given)),
        );
        self.spellings.sort_by(|a, b| b.0.len().cmp(&a.0.len()).then(a.cmp(b)));
        self.spellings.dedup();
    }

    /// Serves `get`, `has`, `set` and `delete`. Without a store, as on the CLI, no secret is ever set.
    pub fn serve(
        &mut self,
        method: &str,
        key: &Value,
        value: &Value,
        has_store: bool,
    ) -> Result<Option<Value>, String> {
        let key = key.as_str().unwrap_or_default();
        require_slot(key, &self.slots.iter().map(String::as_str).collect::<Vec<_>>())?;
        let stored = self.values.get(key).filter(|_| has_store);
        match (method, value) {
            ("get", _) => return Ok(stored.map(|secret| secret.as_str().into())),
            ("has", _) => return Ok(Some(stored.is_some().into())),
            ("set", _) if !has_store => {
                return Err(format!("can't store the secret `{key}`: there is no secret store here"));
            }
            ("set", Value::String(secret)) => {
                self.remember(secret, false);
                self.values.insert(key.to_owned(), secret.clone());
            }
            ("set", _) => return Err(format!("the secret `{key}` must be a string")),
            _ if has_store => drop(self.values.remove(key)),
            _ => {}
        }
        Ok(None)
    }

    pub fn mask_log(&self, text: &str) -> String {
        mask(text, self.spellings.iter().map(|(spelling, _)| spelling))
    }

    /// A result keeps what the extension made up itself, since that is what the model would get.
    pub fn mask_result(&self, text: &str) -> String {
        mask(text, self.long_spellings().filter(|(_, is_given)| *is_given).map(|(spelling, _)| spelling))
    }

    /// What goes into a file holds no secret, not even one that the extension stored itself.
    pub fn mask_saved(&self, text: &str) -> String {
        mask(text, self.long_spellings().map(|(spelling, _)| spelling))
    }

    fn long_spellings(&self) -> impl Iterator<Item = &(String, bool)> {
        self.spellings.iter().filter(|(spelling, _)| spelling.len() >= SHORTEST_IN_RESULTS)
    }
}

/// As strict encoders, `encodeURIComponent`, `encodeURI` and `URLSearchParams` write it.
fn in_urls(value: &str) -> [String; 4] {
    let keeping = |marks: &str| -> String {
        let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || marks.as_bytes().contains(&byte);
        let spell = |byte| if is_kept(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
        value.bytes().map(spell).collect()
    };
    [
        keeping("-_.~"),
        keeping("-_.~!'()*"),
        keeping("-_.~!'()*;/?:@&=+$,#"),
        keeping("-_.*").replace("%20", "+"),
    ]
}

fn mask<'a>(text: &str, spellings: impl Iterator<Item = &'a String>) -> String {
    let apart_from_masks = |text: String, secret: &String| {
        text.split(MASK).map(|part| part.replace(secret, MASK)).collect::<Vec<_>>().join(MASK)
    };
    spellings.fold(text.to_owned(), apart_from_masks)
}
