//! The cluster, workspace or account that a tool's own settings select.

use super::Sight;
use super::contents::{files_under, fingerprint};
use model::Cloud;
use serde_json::Value;
use std::path::{Path, PathBuf};
use system::{CloudVariables, Environment, files};

fn text(path: &Path) -> Option<String> {
    files::read(path).ok().flatten().map(|text| text.trim().to_owned())
}

pub(super) fn terraform(folder: &Path, named: Option<&str>, environment: &Environment) -> Sight {
    let is_terraform = |name: &str| {
        [".tf", ".tofu", ".tfvars", ".hcl", ".tf.json", ".tfvars.json"].iter().any(|end| name.ends_with(end))
    };
    let workspace = named.map(Into::into).or(environment.clouds().terraform_workspace);
    let workspace = workspace.or_else(|| text(&folder.join(".terraform/environment"))).unwrap_or("default".into());
    let value = format!("{workspace} {}", fingerprint(&files_under(folder, &is_terraform)));
    Sight { value: Some(value), stake: Some(format!("Terraform workspace {workspace}")) }
}

pub(super) fn kube(named: Option<&str>, config: Option<&PathBuf>, environment: &Environment) -> Sight {
    let configs = config.map_or(environment.kube_configs.as_slice(), std::slice::from_ref);
    let context = named.map(Into::into).or_else(|| configs.iter().find_map(|config| current_context(&text(config)?)));
    let stake = context.as_ref().map_or("no kube context is selected".into(), |name| format!("kube context {name}"));
    Sight { value: context, stake: Some(stake) }
}

/// The file is YAML or JSON, and in both the setting has a line to itself.
fn current_context(config: &str) -> Option<String> {
    let (_, value) = config
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .find_map(|line| line.split_once("current-context"))?;
    let value = value.split(" #").next()?.trim_matches([':', ' ', '"', '\'', ',']);
    Some(value.to_owned()).filter(|name| !name.is_empty())
}

pub(super) fn cloud(cloud: Cloud, named: Option<&str>, environment: &Environment) -> Sight {
    let variables = environment.clouds();
    let selected = || match cloud {
        Cloud::Aws if variables.has_aws_keys => Some("from AWS_ACCESS_KEY_ID".into()),
        Cloud::Aws => variables.aws_profile.clone().or(Some("default".into())),
        Cloud::Google => variables.google_project.clone().or_else(|| google_project(&variables)),
        Cloud::Azure => azure_subscription(variables.azure_config.as_ref()?),
    };
    Sight::told(match named.map(Into::into).or_else(selected) {
        Some(name) => format!("{} {name}", cloud.setting()),
        None => format!("no {} is selected", cloud.setting()),
    })
}

fn google_project(variables: &CloudVariables) -> Option<String> {
    let folder = variables.google_config.as_ref()?;
    let active = variables.google_configuration.clone().or_else(|| text(&folder.join("active_config")));
    let settings = text(&folder.join(format!("configurations/config_{}", active.as_deref().unwrap_or("default"))))?;
    let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
    pairs.find(|(key, _)| key.trim() == "project").map(|(_, project)| project.trim().into())
}

fn azure_subscription(folder: &Path) -> Option<String> {
    let profile: Value = serde_json::from_str(&text(&folder.join("azureProfile.json"))?).ok()?;
    let mut subscriptions = profile.get("subscriptions")?.as_array()?.iter();
    subscriptions.find(|it| it.get("isDefault") == Some(&Value::Bool(true)))?.get("name")?.as_str().map(Into::into)
}
