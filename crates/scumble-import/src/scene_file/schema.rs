//! Makes the JSON Schema from the types that read the file, and holds the published one to it.
//!
//! Most types derive their schema. Those that parse themselves have theirs here.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::arrays::{Array, SpanKeys};
use super::effects::WhenHiddenValue;
use super::files::ChoiceValue;
use super::guides::{ColorBarKeys, ColorBarsValue};
use super::paint::{GradientKeys, PaintValue};
use super::style::{PixelsValue, SizeValue};
use super::switch::Switch;
use super::values::{ColorValue, Degrees, Listed, Numbers, Part, TextOr};
use super::view::Samples;
use super::{FileKeys, SCENE_FILE_SCHEMA};

/// A generic type is written out wherever it is used, and any other is defined once.
macro_rules! schemas {
    ($($(<$($parameter:ident),* $(; $count:ident)?>)? for $type:ty => |$of:pat_param| $schema:tt)*) => {$(
        impl$(<$($parameter: JsonSchema),* $(, const $count: usize)?>)? JsonSchema for $type {
            fn inline_schema() -> bool {
                stringify!($type).contains('<')
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn schema_id() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($of: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

schemas! {
    <S, L> for TextOr<S, L> => |of| { "anyOf": [of.subschema_for::<S>(), of.subschema_for::<L>()] }
    <K> for Switch<K> => |of| { "anyOf": [{ "type": "boolean" }, of.subschema_for::<K>()] }
    <T; N> for Numbers<T, N> => |of| { "type": "array", "items": of.subschema_for::<T>(), "minItems": N, "maxItems": N }
    <K> for Listed<K> => |of| { "anyOf": [{ "type": "integer", "minimum": 0 }, of.subschema_for::<K>()] }
    <T> for Array<T> => |of| { "anyOf": [{ "type": "array", "items": of.subschema_for::<T>() }, of.subschema_for::<SpanKeys>()] }
    for ChoiceValue => |_| { "anyOf": [{ "type": "string" }, { "type": "integer", "minimum": 0 }] }
    for Degrees => |_| { "description": "Degrees.", "type": "number" }
    for ColorValue => |_| {
        "description": "3 or 4 linear numbers with straight alpha, or sRGB hex.",
        "anyOf": [
            { "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 4 },
            { "type": "string", "pattern": "^#?([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$" },
        ],
    }
    for PaintValue => |of| { "anyOf": [of.subschema_for::<ColorValue>(), of.subschema_for::<GradientKeys>()] }
    for PixelsValue => |_| { "description": "Logical pixels, such as \"2px\".", "type": "string", "pattern": "^ *[-+.0-9eE]+ *px *$" }
    for SizeValue => |of| { "anyOf": [{ "description": "World units.", "type": "number" }, of.subschema_for::<PixelsValue>()] }
    for WhenHiddenValue => |_| { "anyOf": [{ "enum": ["hide", "show"] }, { "type": "number", "minimum": 0, "maximum": 1 }] }
    for ColorBarsValue => |of| { "anyOf": [{ "type": "boolean" }, of.subschema_for::<ColorBarKeys>(), of.subschema_for::<Vec<ColorBarKeys>>()] }
    for Samples => |_| { "enum": [1, 4] }
}

impl<K: JsonSchema> JsonSchema for Part<'_, K> {
    fn inline_schema() -> bool {
        K::inline_schema()
    }

    fn schema_name() -> Cow<'static, str> {
        K::schema_name()
    }

    fn schema_id() -> Cow<'static, str> {
        K::schema_id()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        K::json_schema(generator)
    }
}

/// Takes out what only Rust cares about: the widths of numbers, and that an `Option` may be null.
fn tidy(schema: &mut Schema) {
    schema.remove("format");
    if schema.get("default").is_some_and(|value| value.is_null() || value == &json!([])) {
        schema.remove("default");
    }
    for (key, null) in [("type", json!("null")), ("anyOf", json!({ "type": "null" }))] {
        let Some(Value::Array(choices)) = schema.get_mut(key) else { continue };
        choices.retain(|choice| *choice != null);
        match &mut choices[..] {
            [Value::Object(only)] => {
                let only = std::mem::take(only);
                schema.remove(key);
                schema.ensure_object().extend(only);
            }
            [only] => {
                let only = only.take();
                schema.insert(key.into(), only);
            }
            _ => {}
        }
    }
}

fn generate() -> Value {
    let settings = SchemaSettings::draft2020_12().with_transform(schemars::transform::RecursiveTransform(tidy));
    let schema = settings.into_generator().into_root_schema_for::<FileKeys<'_>>().to_value().to_string();
    let mut schema: Value = schema.replace("Keys\"", "\"").replace("Value\"", "\"").parse().unwrap();
    schema["title"] = json!("Scumble scene file, version 1");
    schema["properties"]["version"] = json!({ "const": 1 });
    schema["required"] = json!(["version"]);
    schema.sort_all_objects();
    schema
}

#[test]
fn the_published_schema_is_that_of_the_types() {
    if std::env::var_os("SCUMBLE_UPDATE_SCHEMA").is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/scene-file.schema.json");
        std::fs::write(path, format!("{:#}\n", generate())).unwrap();
    }
    let current = SCENE_FILE_SCHEMA.parse::<Value>().unwrap() == generate();
    assert!(current, "the schema is out of date; run this test with SCUMBLE_UPDATE_SCHEMA=1, and then again");
}
