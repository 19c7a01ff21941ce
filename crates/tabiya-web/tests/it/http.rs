use std::fs;
use std::net::TcpStream;
use std::path::Path;

use proptest::prelude::*;

use crate::{Site, seeded};

#[test]
fn serves_every_file_of_the_page_under_a_strict_policy() {
    let site = Site::new();
    let page = site.get("/");
    assert!(page.head.contains("content-security-policy: default-src 'none';"));
    assert!(!page.head.contains("unsafe") && page.body.contains("<symbol id=\"knight\""));
    assert_eq!(site.send("HEAD / HTTP/1.1\nHost: HOST", b"").body, "");

    for (folder, kind) in [("script/state", "text/javascript"), ("style", "text/css")] {
        let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("page").join(folder));
        for file in files.unwrap().map(Result::unwrap) {
            let response = site.get(&format!("/{folder}/{}", file.file_name().display()));
            assert_eq!(response.body, fs::read_to_string(file.path()).unwrap(), "{file:?}");
            assert!(response.head.contains(kind));
        }
    }
    for path in ["/script/", "/script/../../Cargo.toml", "/api/", "/api/other"] {
        assert_eq!(site.get(path).status, 404, "{path}");
    }
    assert!(site.get("/api/view").head.contains("allow: POST"));
    assert_eq!(site.send("DELETE / HTTP/1.1\nHost: HOST", b"").status, 405);
}

#[test]
fn refuses_foreign_hosts_and_origins() {
    let site = Site::new();
    let port = site.0.address().port().to_string();
    for (headers, expected) in [
        ("Host: HOST", 200),
        ("Host: HOST\nOrigin: http://HOST", 200),
        ("Host: LocalHost:PORT\nOrigin: http://localhost:PORT", 200),
        ("Accept: */*", 403),
        ("Host: other.example:PORT", 403),
        ("Host: localhost.other.example:PORT", 403),
        ("Host: 127.0.0.1", 403),
        ("Host: HOST\nHost: other.example", 403),
        ("Host: HOST\nOrigin: http://other.example", 403),
        ("Host: HOST\nOrigin: http://127.0.0.1:1", 403),
        ("Host: HOST\nOrigin: null", 403),
        ("Host: HOST\nOrigin: http://HOST\nOrigin: http://other.example", 403),
    ] {
        for start in ["GET /", "POST /api/setup"] {
            let head = format!("{start} HTTP/1.1\n{}", headers.replace("PORT", &port));
            assert_eq!(site.send(&head, b"").status, expected, "{head}");
        }
    }
    assert_eq!(site.get("http://other.example/").status, 403);
}

#[test]
fn refuses_oversized_requests() {
    const LIMIT: usize = 4 << 20;
    let site = Site::new();
    let start = "POST /api/setup HTTP/1.1\nHost: HOST";
    assert!(site.post("setup", &vec![b' '; LIMIT]).is_ok());
    for length in [LIMIT + 1, 1 << 30] {
        assert_eq!(site.send(&format!("{start}\nContent-Length: {length}"), b"").status, 413);
    }
    let file = format!("POST /api/list HTTP/1.1\nHost: HOST\nContent-Length: {}", (64 << 20) + 1);
    assert!(site.send(&file, b"").body.contains("limit of 64 MiB"));
    let chunk = format!("{:x}\r\n{}", LIMIT + 1, " ".repeat(LIMIT + 1));
    let chunked = format!("{start}\nTransfer-Encoding: chunked");
    assert_eq!(site.send(&chunked, chunk.as_bytes()).status, 413);
    assert_eq!(site.send(&format!("{start}\nCookie: {}", "x".repeat(200_000)), b"").status, 431);
}

#[test]
fn a_silent_client_holds_up_neither_others_nor_the_end() {
    let site = Site::new();
    let silent = TcpStream::connect(site.0.address()).unwrap();
    assert_eq!(site.get("/").status, 200);
    drop(site);
    assert!(std::io::read_to_string(silent).unwrap_or_default().is_empty());
}

#[test]
fn any_body_gets_an_answer_or_a_reason() {
    let site = Site::new();
    let routes = [
        "view", "parse", "evaluate", "hint", "reply", "coach", "review", "create", "edit",
        "analyse", "draw", "judge",
    ];
    proptest!(seeded(64), |(body: Vec<u8>, route in prop::sample::select(routes.to_vec()))| {
        prop_assert!(site.post(route, &body).is_err_and(|reason| !reason.is_empty()));
        prop_assert!(site.post("list", &body).map_or(true, |found| found.is_array()));
    });
}
