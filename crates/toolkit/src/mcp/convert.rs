//! The toolkit's types in the protocol's form.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rmcp::ErrorData;
use rmcp::model::{self, CallToolResult, ContentBlock, ResourceContents, ToolAnnotations};
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;

use crate::{Content, Failure, Prompt, Resource, Success, Tool, schema};

/// A tool as clients see it, with its schemas as text.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Listed<'a> {
    name: &'a str,
    description: &'a str,
    input_schema: &'a RawValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<&'a RawValue>,
    annotations: ToolAnnotations,
}

pub(super) fn listed(tool: &Tool) -> Listed<'_> {
    let (input_schema, output_schema) = (tool.input_json(), tool.output_outline().map(schema::Derived::json));
    Listed {
        name: tool.name(),
        description: tool.description(),
        input_schema,
        output_schema,
        annotations: annotations(tool),
    }
}

pub(super) fn tool(tool: &Tool) -> model::Tool {
    let mut whole =
        model::Tool::new(tool.name().to_owned(), tool.description().to_owned(), tool.input_schema().clone());
    whole.output_schema = tool.output_outline().map(|outline| outline.object().clone());
    whole.with_annotations(annotations(tool))
}

fn annotations(tool: &Tool) -> ToolAnnotations {
    let mut annotations = ToolAnnotations::new().read_only(tool.is_read_only()).open_world(tool.is_open_world());
    annotations.destructive_hint = (!tool.is_read_only()).then(|| tool.is_destructive());
    annotations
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
