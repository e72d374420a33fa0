//! The toolkit's types in the protocol's form.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rmcp::ErrorData;
use rmcp::model::{self, CallToolResult, ContentBlock, ResourceContents, ToolAnnotations};
use serde_json::json;

use crate::{Content, Failure, Prompt, Resource, Success, Tool, schema};

pub(super) fn tool(tool: &Tool) -> model::Tool {
    let mut annotations = ToolAnnotations::new().read_only(tool.is_read_only()).open_world(tool.is_open_world());
    annotations.destructive_hint = (!tool.is_read_only()).then(|| tool.is_destructive());
    let mut listed =
        model::Tool::new(tool.name().to_owned(), tool.description().to_owned(), tool.input_schema().clone());
    listed.output_schema = tool.publishes_output().then(|| tool.output_outline().clone());
    listed.with_annotations(annotations)
}

pub(super) fn outcome(outcome: Result<Success, Failure>, json_text: bool) -> CallToolResult {
    // A failure has no structured content: clients check that against the output schema and would hide the error.
    let success = match outcome {
        Ok(success) => success,
        Err(failure) => return CallToolResult::error(vec![ContentBlock::text(failure.to_json())]),
    };
    let text = if json_text { json!(success.data).to_string() } else { success.text() };
    let blocks = std::iter::once(ContentBlock::text(text)).chain(success.attachments.iter().map(block));
    let mut result = CallToolResult::success(blocks.collect());
    result.structured_content = (!success.text_only).then(|| success.into_json());
    result
}

pub(super) fn block(content: &Content) -> ContentBlock {
    match (content.media_type.split('/').next(), content.as_text()) {
        (Some("image"), _) => ContentBlock::image(STANDARD.encode(&content.bytes), &content.media_type),
        (Some("audio"), _) => ContentBlock::audio(STANDARD.encode(&content.bytes), &content.media_type),
        (_, Some(text)) if content.name.is_empty() => ContentBlock::text(text),
        _ => ContentBlock::resource(contents(&content.name, content)),
    }
}

pub(super) fn contents(uri: &str, content: &Content) -> ResourceContents {
    match content.as_text() {
        Some(text) => ResourceContents::text(text, uri),
        None => ResourceContents::blob(STANDARD.encode(&content.bytes), uri),
    }
    .with_mime_type(&content.media_type)
}

pub(super) fn read_error(uri: &str, failure: &Failure) -> ErrorData {
    let data = Some(json!({"uri": uri}));
    match failure.code() {
        Resource::NOT_FOUND => ErrorData::resource_not_found(failure.to_string(), data),
        "INSUFFICIENT_SCOPE" => ErrorData::invalid_request(failure.to_string(), data),
        _ => ErrorData::internal_error(failure.to_string(), data),
    }
}

pub(super) fn prompt(prompt: &Prompt) -> model::Prompt {
    let input = (prompt.schema)();
    let arguments = schema::properties(&input).map(|(name, argument)| {
        model::PromptArgument::new(name)
            .with_description(schema::text(argument, "description"))
            .with_required(schema::requires(&input, name))
    });
    model::Prompt::new(prompt.name, Some(schema::text(&input, "description")), Some(arguments.collect()))
}
