use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::Context;
use crate::failure::fault;
use crate::manifest::{SPIRIT_VERSION, Slot, Word};
use crate::ops::prepare::{require_installable, require_manifest};
use crate::package::{Origin, Package};
use crate::shell::CAUTION;
use crate::{preview, text};

#[derive(clap::Args)]
pub struct Args {
    /// The package's folder or archive [default: the one around the working directory]
    #[arg(long, value_name = "PATH")]
    package: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Value> {
        let package = Package::load(&Origin::find(self.package.as_deref())?)?;
        require_manifest(&package)?;
        let Some(hooks) = package.manifest.hooks.as_ref().filter(|hooks| !hooks.is_empty()) else {
            package.manifest.hooks_file.iter().try_for_each(|_| require_installable(&package))?;
            return Err(fault("the package has no CLI hooks")
                .hint("`spirit-ext add hook SLOT` adds one")
                .into());
        };
        let mut slots = Vec::new();
        // For each slot the last hook wins, whole.
        for (slot, hook) in
            Slot::ALL.iter().filter_map(|&slot| Some((slot, hooks.iter().rfind(|hook| hook.is_for(slot))?)))
        {
            let idle: Vec<String> = hook.idle_fields().into_iter().map(|(name, _)| name).collect();
            let note = if idle.is_empty() {
                String::new()
            } else {
                format!(
                    "  {CAUTION}no effect{CAUTION:#} in Spirit {SPIRIT_VERSION}: {}\n",
                    text::quoted(&idle)
                )
            };
            context.shell.styled(&format!("{slot}\n{}\n{note}", preview::side_by_side(slot, hook)));
            slots.push(json!({ "slot": slot, "withoutEffect": idle }));
        }
        Ok(json!({ "slots": slots }))
    }
}
