//! What a person at a terminal sees: progress, the answer or the errors.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use tokio::sync::mpsc;

use crate::{Content, Event, Failure, Object, Success, Tool, ToolError, render};

/// Another way to print a result, which an application lists in [`crate::Options::cli_formats`].
#[derive(Clone, Copy)]
pub struct Format {
    /// The flag that chooses it, without dashes.
    pub flag: &'static str,
    /// The flag's help.
    pub help: &'static str,
    /// Gives the text for standard output, and removes the fields that this holds. The others go to standard error,
    /// so that no warning is lost.
    pub render: fn(output_schema: &Object, result: &mut Object) -> Result<String, ToolError>,
}

pub(super) struct Output {
    pub json: bool,
    pub format: Option<Format>,
    pub image_file: Option<PathBuf>,
}

/// Writes a line to standard output. A reader that has gone, such as `head`, is not an error.
pub fn print(text: &str) -> ExitCode {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => complain(&format!("error: cannot print: {error}")),
        _ => ExitCode::SUCCESS,
    }
}

/// Writes a line to standard error, and gives the exit status of a failure.
pub fn complain(text: &str) -> ExitCode {
    writeln!(io::stderr(), "{}", render::printable(text)).ok();
    ExitCode::FAILURE
}

/// Draws a bar on standard error while `call` runs, if it reports progress and that is a terminal.
pub(super) async fn with_progress_bar<T>(
    mut events: mpsc::UnboundedReceiver<Event>,
    call: impl Future<Output = T>,
) -> T {
    let mut bar = None;
    let mut call = std::pin::pin!(call);
    let answer = loop {
        tokio::select! {
            answer = &mut call => break answer,
            Some(event) = events.recv() => if let Event::Progress { done, total, message } = event {
                let bar = bar.get_or_insert_with(new_bar);
                bar.set_length(total.unwrap_or(done));
                bar.set_message(message);
                bar.set_position(done);
            },
        }
    };
    bar.iter().for_each(ProgressBar::finish_and_clear);
    answer
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}, {eta} left");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub(super) fn show(tool: &Tool, outcome: Result<Success, Failure>, output: &Output) -> ExitCode {
    let mut success = match outcome {
        Ok(success) => success,
        Err(failure) if output.json => {
            print(&failure.to_json());
            return ExitCode::FAILURE;
        }
        Err(failure) => {
            let errors = failure.errors.iter().map(|group| format!("error: {group}"));
            let warnings = failure.warnings.iter().map(|warning| format!("warning: {warning}"));
            return complain(&errors.chain(warnings).collect::<Vec<_>>().join("\n"));
        }
    };
    let mut files = Vec::new();
    for (index, attachment) in success.attachments.iter().enumerate() {
        match save(attachment, output.image_file.as_deref().filter(|_| index == 0)) {
            Ok(path) => files.push(path.display().to_string()),
            Err(error) => return complain(&format!("error: cannot write {}: {error}", attachment.name)),
        }
    }
    if !files.is_empty() {
        success.data.insert("files".into(), files.into());
    }
    let Some(format) = output.format else {
        return print(&if output.json { success.into_json().to_string() } else { success.text() });
    };
    let rendered = (format.render)(tool.output_schema(), &mut success.data);
    if let Some(rest) = Some(success.text()).filter(|rest| !rest.is_empty()) {
        complain(&rest);
    }
    match rendered {
        Ok(text) if text.is_empty() => ExitCode::SUCCESS,
        Ok(text) if io::stdout().is_terminal() => print(&render::printable(&text)),
        Ok(text) => print(&text),
        Err(error) => complain(&format!("error: {error}")),
    }
}

/// Writes to the path that the user chose, or else to the first free name in the working directory.
fn save(attachment: &Content, chosen: Option<&Path>) -> io::Result<PathBuf> {
    if let Some(path) = chosen {
        return std::fs::write(path, &attachment.bytes).map(|()| path.to_owned());
    }
    let name = attachment.name.replace(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '-' | '_'), "-");
    let (stem, extension) = name.rsplit_once('.').unwrap_or(("attachment", "bin"));
    let mut path = PathBuf::from(format!("{stem}.{extension}"));
    for copy in 2.. {
        match File::create_new(&path) {
            Ok(mut file) => return file.write_all(&attachment.bytes).map(|()| path),
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            Err(_) if std::fs::read(&path).is_ok_and(|bytes| bytes == attachment.bytes) => break,
            Err(_) => path = format!("{stem}-{copy}.{extension}").into(),
        }
    }
    Ok(path)
}
