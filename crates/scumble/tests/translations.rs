//! Translates shaders as wgpu does on Windows and macOS.

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use rayon::prelude::*;

fn translate(wgsl: &str) -> Result<(), Box<dyn std::error::Error>> {
    let module = naga::front::wgsl::parse_str(wgsl)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    // FXC knows no later model, and a device that falls back on it is not asked for what needs one.
    let needs_dxc = ["u64", "subgroup", "@builtin(barycentric"].iter().any(|word| wgsl.contains(word));
    let shader_model = if needs_dxc { hlsl::ShaderModel::V6_6 } else { hlsl::ShaderModel::V5_1 };
    let immediates_target = Some(hlsl::BindTarget::default());
    let options = hlsl::Options { shader_model, immediates_target, ..Default::default() };
    let written = hlsl::Writer::new(&mut String::new(), &options, &Default::default()).write(&module, &info, None)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    let options = msl::Options { lang_version: (3, 1), ..Default::default() };
    let (_, written) = msl::write_string(&module, &info, &options, &Default::default())?;
    Ok(written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?)
}

#[test]
#[ignore = "needs the shaders that a run of scripts/test leaves in SCUMBLE_TEST_SHADERS"]
fn every_variant_that_the_tests_used_translates_to_hlsl_and_msl() {
    let folder = std::env::var_os("SCUMBLE_TEST_SHADERS").expect("scripts/test sets SCUMBLE_TEST_SHADERS");
    let files = Vec::from_iter(std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    assert!(files.len() > 300, "only {} shaders: run all of scripts/test first", files.len());
    let fault = |file: &std::path::PathBuf| {
        translate(&std::fs::read_to_string(file).unwrap()).err().map(|error| format!("{}: {error}", file.display()))
    };
    let faults: Vec<_> = files.par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
