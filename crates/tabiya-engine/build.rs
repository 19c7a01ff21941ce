//! Embeds the network that `TABIYA_EVALFILE` names, if any, in place of the shipped one.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(own_network)");
    println!("cargo::rerun-if-env-changed=TABIYA_EVALFILE");
    if std::env::var_os("TABIYA_EVALFILE").is_some_and(|path| !path.is_empty()) {
        println!("cargo::rustc-cfg=own_network");
    }
}
