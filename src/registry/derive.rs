//! `catalog.json` and each `detail.json`, byte for byte as the registry's own script writes them.

use serde_json::{Value, json};

use super::entry::{EntryFile, Version};
use super::release::{DOWNLOAD_KEYS, LISTING_KEYS, Release};
use super::{CATALOG, DETAIL, EXTENSIONS, LARGEST_DERIVED_FILE, Problems, README};
use crate::text;

pub fn detail_path(id: &str) -> String {
    format!("{EXTENSIONS}/{id}/{DETAIL}")
}

fn extended(mut object: Value, members: impl Iterator<Item = (String, Value)>) -> Value {
    if let Some(own) = object.as_object_mut() {
        own.extend(members);
    }
    object
}

/// Each derived file's path and text. `release_of` knows a version, or says why not.
pub fn files(
    entries: &[EntryFile],
    release_of: &dyn Fn(&EntryFile, &Version) -> Result<Release, String>,
    problems: &mut Problems,
) -> Vec<(String, String)> {
    let (mut files, mut items) = (Vec::new(), Vec::new());
    for file in entries {
        let (entry, id) = (&file.entry, &file.entry.extension_id);
        let head = || {
            let head = json!({
                "extensionId": id,
                "packageName": entry.package_name,
                "status": entry.status,
                "featured": entry.featured,
                "defaultVersion": entry.default_version,
            });
            members(head)
        };
        let mut versions = Vec::new();
        for (index, version) in entry.versions.iter().enumerate() {
            let place = || file.place(&format!("/versions/{index}/version"));
            let Ok(release) = release_of(file, version).map_err(|reason| problems.add(place(), reason))
            else {
                continue;
            };
            for fault in release.faults() {
                problems.add(place(), format!("{}@{} {fault}", entry.package_name, version.version));
            }
            let changelog =
                version.changelog.iter().map(|changelog| ("changelog".to_owned(), json!(changelog)));
            let own = json!({ "version": version.version, "channel": version.channel, "reviewStatus": version.review_status });
            versions.push(extended(
                own,
                release.fields(&LISTING_KEYS).chain(release.fields(&DOWNLOAD_KEYS)).chain(changelog),
            ));
            if version.version == entry.default_version {
                let own = json!({
                    "defaultChannel": version.channel,
                    "defaultReviewStatus": entry.default_review_status,
                    "detailPath": format!("extensions/{id}/{DETAIL}"),
                });
                items.push(Value::from_iter(head().chain(members(own)).chain(release.fields(&LISTING_KEYS))));
            }
        }
        let start =
            json!({ "$schema": "../../../schemas/marketplace-detail.schema.json", "schemaVersion": 1 });
        let end = json!({ "defaultReviewStatus": entry.default_review_status, "readmePath": format!("extensions/{id}/{README}"), "versions": versions });
        files.push((detail_path(id), written(&extended(start, head().chain(members(end))))));
    }
    files.push((CATALOG.to_owned(), written(&json!({ "$schema": "../schemas/marketplace-catalog.schema.json", "schemaVersion": 1, "items": items }))));
    for (path, content) in files.iter().filter(|(_, content)| content.len() > LARGEST_DERIVED_FILE) {
        problems.add(
            path,
            format!("it would be {}, and Spirit refuses one over 512 KiB", text::size(content.len() as u64)),
        );
    }
    files
}

fn members(object: Value) -> impl Iterator<Item = (String, Value)> {
    if let Value::Object(members) = object { members } else { Default::default() }.into_iter()
}

/// jq's form, which escapes DEL, and the script's blank line.
fn written(value: &Value) -> String {
    format!("{value:#}\n\n").replace('\u{7f}', "\\u007f")
}
