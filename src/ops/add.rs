//! Adds a declaration to a package, provided that the result is as valid as before.

use std::collections::HashMap;

use anyhow::Result;

use super::prepare::require_manifest;
use crate::diagnostic::{Diagnostic, Severity};
use crate::failure::fault;
use crate::package::{Origin, Package};
use crate::scaffold::add::{Addition, draft};
use crate::scaffold::types;
use crate::{disk, lint};

pub struct Outcome {
    pub changed: Vec<String>,
    pub advice: Option<String>,
    pub snippet: Option<String>,
}

pub fn add(origin: &Origin, addition: &Addition) -> Result<Outcome> {
    let (root, package) = (origin.require_folder("change")?, Package::load(origin)?);
    require_manifest(&package)?;
    let mut draft = draft(&package, root, addition)?;
    let mut known: HashMap<&str, usize> = HashMap::new();
    errors(&package).iter().for_each(|finding| *known.entry(finding.rule.name).or_default() += 1);
    let mut new_errors = errors(&Package::load_with(origin, &draft.files)?);
    new_errors.retain(|finding| {
        known
            .get_mut(finding.rule.name)
            .and_then(|left| left.checked_sub(1).map(|rest| *left = rest))
            .is_none()
    });
    if let Some(first) = new_errors.first() {
        let mut failure = fault(format!("nothing was added: {}", first.safe_message()));
        failure.hints.extend(first.help.clone());
        return Err(failure.into());
    }
    if let Some(old) = super::types::generated_text(root)? {
        let new = super::types::with_line_ends_of(&old, types::declarations(&draft.manifest)?);
        draft.files.extend((new != old).then(|| (types::FILE.to_owned(), new)));
    }
    disk::write_all(draft.files.iter().map(|(path, text)| (root.join(path), text.as_str())))?;
    Ok(Outcome { changed: draft.files.into_keys().collect(), advice: draft.advice, snippet: draft.snippet })
}

/// Files that the addition creates or that a build makes aren't there yet, so their absence doesn't count.
fn errors(package: &Package) -> Vec<Diagnostic> {
    lint::of_manifest(package).into_iter().filter(|finding| finding.severity() == Severity::Error).collect()
}
