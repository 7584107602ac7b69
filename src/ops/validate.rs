//! Checks a package without running any of it, and mends what is safe to mend.

use anyhow::Result;

use crate::diagnostic::Diagnostic;
use crate::lint::fix::Plan;
use crate::package::{Origin, Package};
use crate::{disk, lint};

pub struct Outcome {
    pub title: String,
    pub findings: Vec<Diagnostic>,
    pub fixes: Plan,
}

impl Outcome {
    pub fn is_installable(&self) -> bool {
        !self.findings.iter().any(Diagnostic::is_refusal)
    }
}

pub fn validate(origin: &Origin, options: &lint::Options, should_fix: bool) -> Result<Outcome> {
    let mut fixes = Plan::default();
    if should_fix {
        let root = origin.require_folder("fix")?;
        fixes = lint::fix::plan(origin, options)?;
        disk::write_all(fixes.files.iter().map(|(path, text)| (root.join(path), text.as_str())))?;
    }
    let package = Package::load(origin)?;
    Ok(Outcome { title: super::prepare::title(&package), findings: lint::check(&package, options)?, fixes })
}
