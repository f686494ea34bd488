//! The `instances` key, and `instance_columns`, which holds very many.

use glam::Quat;
use scumble_scene::{Instance, Payload, Transform, UpAxis};
use serde::Deserialize;

use super::Reader;
use super::arrays::{Array, Vectors};
use super::transform::TransformKeys;
use super::values::{ColorValue, Numbers, set};
use crate::error::{Result, ensure};

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an instance")]
pub(super) struct InstanceKeys {
    translation: Option<Numbers<f64, 3>>,
    rotation: Option<Numbers<f32, 4>>,
    scale: Option<Numbers<f32, 3>>,
    shear: Option<Numbers<f32, 3>>,
    matrix: Option<Numbers<f64, 16>>,
    look_at: Option<Numbers<f64, 3>>,
    tint: Option<ColorValue>,
    payload: Option<Numbers<u32, 4>>,
    visible: Option<bool>,
    instance_label: Option<u32>,
    class_label: Option<u32>,
}

impl InstanceKeys {
    pub fn instance(self, up: UpAxis) -> Result<Instance> {
        let Self { translation, rotation, scale, shear, matrix, look_at, .. } = self;
        let mut instance =
            Instance::new(TransformKeys { translation, rotation, scale, shear, matrix, look_at }.transform(up)?);
        set(&mut instance.tint, self.tint);
        set(&mut instance.payload, self.payload.map(|words| Payload(words.0)));
        set(&mut instance.visible, self.visible);
        (instance.instance_label, instance.class_label) = (self.instance_label, self.class_label);
        Ok(instance)
    }
}

/// Each has an entry for every instance, or none. A label of -1 is the node's.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, expecting = r#"an object with "translations""#)]
pub(super) struct InstanceColumnsKeys {
    translations: Array<Numbers<f64, 3>>,
    rotations: Vectors<4>,
    scales: Vectors<3>,
    shears: Vectors<3>,
    tints: Array<ColorValue>,
    payloads: Array<Numbers<u32, 4>>,
    visible: Array<u8>,
    instance_labels: Array<i64>,
    class_labels: Array<i64>,
}

fn fill<T>(instances: &mut [Instance], column: Vec<T>, set: impl Fn(&mut Instance, T)) -> Result<()> {
    ensure!([0, instances.len()].contains(&column.len()), r#"each column must be as long as "translations""#);
    instances.iter_mut().zip(column).for_each(|(instance, value)| set(instance, value));
    Ok(())
}

impl Reader<'_, '_> {
    pub(super) fn instance_columns(&mut self, keys: InstanceColumnsKeys) -> Result<Vec<Instance>> {
        self.importer.budget.check_nodes(keys.translations.len() as u64)?;
        let translations: Vec<[f64; 3]> = self.array(keys.translations, Into::into)?;
        self.importer.budget.spend_on::<Instance>(translations.len())?;
        let mut instances =
            Vec::from_iter(translations.into_iter().map(Transform::from_translation).map(Instance::new));
        let all = &mut instances[..];
        fill(all, self.vectors(keys.rotations)?, |it, value| it.transform.rotation = Quat::from_array(value))?;
        fill(all, self.vectors(keys.scales)?, |it, value| it.transform.scale = value)?;
        fill(all, self.vectors(keys.shears)?, |it, value| it.transform.shear = value)?;
        fill(all, self.colors(keys.tints)?, |it, value| it.tint = value)?;
        fill(all, self.array(keys.payloads, Into::into)?, |it, value| it.payload = Payload(value))?;
        fill(all, self.array(keys.visible, |it| it)?, |it, value| it.visible = value != 0)?;
        fill(all, self.array(keys.instance_labels, |it| it)?, |it, value| it.instance_label = value.try_into().ok())?;
        fill(all, self.array(keys.class_labels, |it| it)?, |it, value| it.class_label = value.try_into().ok())?;
        Ok(instances)
    }
}
