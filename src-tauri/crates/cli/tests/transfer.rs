//! `import` and `export`, through the real binary.

use std::{fs, process::Command};

use serde_json::Value;
use tempfile::{TempDir, tempdir};

/// The exit status, standard output and standard error.
fn run(folder: &TempDir, args: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_clawtray-cli"));
    let done =
        command.args(args.split(' ')).current_dir(folder).env("CLAWTRAY_DATA_DIR", "data").output().unwrap();
    let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (done.status.code().unwrap(), out, err)
}

#[test]
fn a_refused_import_names_the_option_that_gets_past_it() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("in.csv"), "Title;Due\nWater;01/02/2027\nRake;soon\n").unwrap();
    for (args, advice) in
        [("import in.csv", "--date-order"), ("import in.csv --date-order dmy", "--skip-bad-rows")]
    {
        let (status, out, err) = run(&folder, args);
        assert_eq!((status, &*out), (1, ""));
        assert!(err.contains(advice), "{err}");
    }
    let (status, out, err) = run(&folder, "--json import in.csv --date-order dmy --skip-bad-rows");
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!((status, &*err), (0, ""));
    assert_eq!([&report["added"], &report["skipped"][0]["line"]], [1, 3]);
    assert!(run(&folder, "export").1.contains(r#""due_date":"2027-02-01""#));
}

#[test]
fn an_export_imports_into_another_folder() {
    let source = tempdir().unwrap();
    run(&source, "add =1+1 labels=a,b");
    for format in ["json", "csv"] {
        let copy = tempdir().unwrap();
        fs::write(copy.path().join("in"), run(&source, &format!("export --format {format}")).1).unwrap();
        assert_eq!(run(&copy, "import in").1, "Added 1, updated 0, unchanged 0, skipped 0.\n");
        assert_eq!(run(&copy, "--json list"), run(&source, "--json list"));
    }
    let wrapped: String = serde_json::from_str(&run(&source, "--json export --format csv").1).unwrap();
    assert_eq!(wrapped, run(&source, "export --format csv").1);
}
