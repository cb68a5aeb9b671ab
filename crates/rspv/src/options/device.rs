//! The `--fnvar-*` options, which describe a device.

use crate::Device;

#[derive(clap::Args, Debug)]
#[command(about = None, long_about = None)]
#[command(next_help_heading = "Function variants (a property that is left out matches anything)")]
pub struct DeviceFlags {
    /// Keep only one device's variants of a module that uses SPV_INTEL_function_variants
    #[arg(long)]
    fnvar_spec_enable: bool,
    /// The category of its architecture
    #[arg(long, value_name = "N", requires = "fnvar_spec_enable")]
    fnvar_category: Option<u32>,
    /// The family of its architecture
    #[arg(long, value_name = "N", requires = "fnvar_spec_enable")]
    fnvar_family: Option<u32>,
    /// Its architecture
    #[arg(long, value_name = "N", requires = "fnvar_spec_enable")]
    fnvar_arch: Option<u32>,
    /// Its instruction set
    #[arg(long, value_name = "N", requires = "fnvar_spec_enable")]
    fnvar_target: Option<u32>,
    /// The features that it has
    #[arg(long, value_name = "N,N", value_delimiter = ',', requires = "fnvar_spec_enable")]
    fnvar_features: Option<Vec<u32>>,
    /// The SPIR-V capabilities that it has, by number
    #[arg(long, value_name = "N,N", value_delimiter = ',', requires = "fnvar_spec_enable")]
    fnvar_capabilities: Option<Vec<u32>>,
}

impl DeviceFlags {
    pub fn device(&self) -> Option<Device> {
        self.fnvar_spec_enable.then(|| Device {
            category: self.fnvar_category,
            family: self.fnvar_family,
            architecture: self.fnvar_arch,
            target: self.fnvar_target,
            features: self.fnvar_features.clone(),
            capabilities: self.fnvar_capabilities.clone(),
        })
    }
}
