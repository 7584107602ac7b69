//! Runs a package's build scripts, and knows when its output is older than its sources.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::failure::fault;
use crate::manifest::Manifest;
use crate::observer::Observer;
use crate::package::{Origin, Package};
use crate::{path, process, scenario, text};

/// Set for a build script, so that a script which runs spirit-ext doesn't start itself again.
const BUILDING: &str = "SPIRIT_EXT_BUILDING";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Never,
    IfStale,
    Always,
}

impl When {
    pub fn unless(self, ignore_scripts: bool) -> Self {
        if ignore_scripts { Self::Never } else { self }
    }
}

/// Loads the package, building it first if that is called for. An archive's scripts never run.
pub fn load(origin: &Origin, when: When, observer: &Observer) -> Result<Package> {
    let package = Package::load(origin)?;
    let (manifest, scripts) = (&package.manifest, package.manifest.npm.build_scripts());
    let is_called_for = |root: &&Path| {
        !scripts.is_empty()
            && manifest.is_extension()
            && std::env::var_os(BUILDING).is_none_or(|building| building != *root)
            && (when == When::Always || (when == When::IfStale && is_stale(root, manifest)))
    };
    let Some(root) = origin.folder().filter(is_called_for) else { return Ok(package) };
    let began = SystemTime::now();
    for script in &scripts {
        observer.status("Building", &format!("{} (npm run {script})", manifest.title()));
        run_script(root, manifest, script)?;
    }
    // A build that finds nothing to change leaves its output's time alone, and would run for ever after.
    if let Some(main) = manifest.main_path().map(|main| root.join(main)).filter(|_| is_stale(root, manifest))
    {
        let _ = std::fs::File::options().write(true).open(main).and_then(|file| file.set_modified(began));
    }
    Package::load(origin)
}

fn run_script(root: &Path, manifest: &Manifest, script: &str) -> Result<()> {
    let mut command = Command::new(
        process::find_node_program("npm")
            .map_err(|failure| failure.hint("`--ignore-scripts` skips the build"))?,
    );
    command
        .arg("run")
        .current_dir(root)
        .env(BUILDING, root)
        .args(["--no-update-notifier", "--loglevel=error"]);
    // `npm pack` has no `preprepack`, which `npm run` would add.
    command.args((script != "build").then_some("--ignore-scripts")).arg(script);
    let (status, output) = process::run(command).context("can't run npm")?;
    if status.success() {
        return Ok(());
    }
    let is_installed =
        |name: &&String| root.ancestors().any(|folder| folder.join("node_modules").join(name).exists());
    let absent: Vec<&String> = manifest
        .npm
        .dependencies
        .iter()
        .chain(&manifest.npm.dev_dependencies)
        .filter(|name| !is_installed(name))
        .collect();
    let failure = fault(format!(
        "the `{script}` script failed ({status}):\n{}",
        anstream::adapter::strip_str(output.trim())
    ));
    Err(match absent.len() {
        0 => failure,
        _ => failure
            .hint(format!("run `npm install` first; not installed: {}", text::quoted(absent.iter().take(5)))),
    }
    .into())
}

/// The time and the size of each file that the author may edit or a build may write.
pub type Snapshot = BTreeMap<String, (SystemTime, u64)>;

pub fn snapshot(root: &Path) -> Snapshot {
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false).filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let is_editor_file =
            name.ends_with(['~', '#']) || (name.starts_with('.') && !name.ends_with("ignore"));
        !is_editor_file
            && name != "node_modules"
            && !name.ends_with(".tgz")
            && !name.ends_with(".zip")
            && !name.ends_with(".log")
    });
    let stamp = |entry: ignore::DirEntry| {
        let metadata = entry.path().metadata().ok().filter(|metadata| metadata.is_file())?;
        Some((path::relative(entry.path(), root)?, (metadata.modified().ok()?, metadata.len())))
    };
    walk.build().flatten().filter_map(stamp).collect()
}

/// Whether a change to this file calls for a build. `main`'s own folder counts as output, unless it is `src`.
pub fn is_source(path: &str, manifest: &Manifest) -> bool {
    let main = manifest.main_path().unwrap_or_default();
    let output = main.split('/').next().filter(|&folder| folder != "src").unwrap_or(main);
    let is_beside_the_build =
        [scenario::FOLDER, super::registry_entry::DEFAULT_FOLDER, "README.md", "CHANGELOG.md"]
            .iter()
            .any(|own| path::is_within(path, own));
    !is_beside_the_build && !path::is_within(path, output) && path.strip_suffix(".map") != Some(main)
}

fn is_stale(root: &Path, manifest: &Manifest) -> bool {
    let modified = |file: &str| root.join(file).metadata().and_then(|found| found.modified()).ok();
    let built =
        manifest.main_path().and_then(modified).or_else(|| manifest.named_files().filter_map(modified).max());
    manifest.named_files().any(|file| modified(file).is_none())
        || snapshot(root).iter().any(|(path, (time, _))| is_source(path, manifest) && Some(*time) > built)
}
