//! Checks extensions for the Spirit AI agent, as the `spirit-ext` program does.
//!
//! ```no_run
//! let report = spirit_ext::validate("stock-1.2.0.tgz")?;
//! for finding in report.findings() {
//!     println!("{}: {}", finding.rule(), finding.message());
//! }
//! assert!(report.is_installable());
//! # Ok::<(), std::io::Error>(())
//! ```

#![warn(missing_docs)]

// A module imports only from the groups below its own.
mod api;
mod cli;

mod ops;

mod scenario;

mod data_folder;
mod host;
mod lint;
mod preview;
mod registry;
mod scaffold;
mod shell;

mod package;

mod archive;
mod manifest;

mod css;
mod js;
mod json;

mod credential;
mod diagnostic;
mod disk;
mod failure;
mod observer;
mod path;
mod process;
mod suggest;
mod text;

pub use api::{Finding, Report, validate};
#[doc(hidden)]
pub use cli::main;
pub use diagnostic::Severity;
