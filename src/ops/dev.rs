//! A mock host that stays up, and starts afresh whenever the package is saved.

use std::sync::Arc;

use anyhow::Result;

use super::build::{self, Snapshot, When};
use super::prepare::{HostOptions, Target, require_installable};
use crate::diagnostic::Severity;
use crate::failure::{Failure, fault};
use crate::host::Session;
use crate::host::settings::{Settings, Values};
use crate::lint;
use crate::observer::Observer;
use crate::package::{Origin, Package};

pub struct Dev {
    origin: Origin,
    ignore_scripts: bool,
    options: HostOptions,
    installs: bool,
    observer: Observer,
    /// The last version without errors.
    package: Option<Arc<Package>>,
    session: Option<Session>,
    /// Survive a reload, as they do in Spirit.
    stored: Values,
    seen: Snapshot,
    /// A change that was noticed at the last look, and may still be going on.
    settling: Option<Snapshot>,
    /// A source changed during the last build.
    is_behind: bool,
}

impl Dev {
    pub fn new(target: &Target, options: HostOptions, installs: bool, observer: &Observer) -> Result<Self> {
        let origin = Origin::find(target.path.as_deref())?;
        Ok(Self {
            origin,
            ignore_scripts: target.ignore_scripts,
            options,
            installs,
            observer: observer.clone(),
            package: None,
            session: None,
            stored: Values::new(),
            seen: Snapshot::new(),
            settling: None,
            is_behind: false,
        })
    }

    fn snapshot(&self) -> Snapshot {
        build::snapshot(self.origin.path())
    }

    /// Whether the files have changed, and have now been at rest for one look. An editor saves in several steps.
    pub fn is_due(&mut self) -> bool {
        let now = self.snapshot();
        let is_at_rest = self.settling.as_ref() == Some(&now);
        self.settling = (now != self.seen).then_some(now);
        self.is_behind || (is_at_rest && self.settling.is_some())
    }

    /// On failure the last good version stays in place.
    pub fn reload(&mut self) -> Result<()> {
        let when =
            if self.seen.is_empty() { When::IfStale } else { When::Always }.unless(self.ignore_scripts);
        let before = self.snapshot();
        let loaded = build::load(&self.origin, when, &self.observer);
        // What the build wrote is no save. A changed source may be either, so it gets one more round, and no more.
        self.seen = self.snapshot();
        let manifest = loaded.as_ref().ok().or(self.package.as_deref()).map(|package| &package.manifest);
        let was_saved = |(path, stamp)| {
            manifest.is_some_and(|manifest| build::is_source(path, manifest))
                && self.seen.get(path) != Some(stamp)
        };
        self.is_behind =
            !self.is_behind && before.iter().map(|(path, stamp)| (path.as_str(), stamp)).any(was_saved);

        let package = loaded?;
        let mut findings = lint::check(&package, &lint::Options::default())?;
        findings.retain(|finding| finding.severity() > Severity::Note);
        if lint::count(&findings, Severity::Error) > 0 {
            let kept = if self.package.is_some() { "; the last good version keeps running" } else { "" };
            return Err(fault(format!("the package has errors{kept}")).findings(findings).into());
        }
        require_installable(&package)?;
        self.observer.findings(&findings);
        self.options.config(&package.manifest)?;
        self.stop();
        self.observer.status("Loaded", &package.manifest.title());
        let package = self.package.insert(Arc::new(package)).clone();
        if self.installs {
            super::install::place(&package, self.options.host, &self.observer)?;
        }
        Ok(())
    }

    pub fn package(&self) -> Result<Arc<Package>, Failure> {
        self.package
            .clone()
            .ok_or_else(|| fault("nothing is loaded yet").hint("mend the errors above, and save"))
    }

    /// The running extension. A new Node is started after a reload, a crash or a timeout.
    pub fn session(&mut self) -> Result<&mut Session> {
        if !self.session.as_ref().is_some_and(Session::is_alive) {
            self.stop();
        }
        let session = match self.session.take() {
            Some(session) => session,
            None => self.start()?,
        };
        session.take_record();
        Ok(self.session.insert(session))
    }

    fn start(&mut self) -> Result<Session> {
        let package = self.package()?;
        let mut config = self.options.config(&package.manifest)?;
        let mut schema = Settings::new(&package.manifest.settings);
        for (key, value) in &self.stored {
            match schema.set_all(&Values::from_iter([(key.clone(), value.clone())])) {
                Ok(()) => drop(config.settings.insert(key.clone(), value.clone())),
                Err(reason) => {
                    self.observer.warn(&format!("the saved setting `{key}` was dropped: {reason}"))
                }
            }
        }
        Session::start(&package, config, &self.observer)
    }

    pub fn stop(&mut self) {
        if let Some(session) = self.session.take() {
            self.stored = session.settings().stored;
            session.close();
        }
    }
}
