//! Java.

use super::*;

fn java(members: &str) -> String {
    format!("import java.io.*; import java.util.*; public class Main {{ {members} }}")
}

#[test]
fn java_statics_exit_and_closed_streams_work() {
    if !has("g++") || !has("javac") {
        return;
    }
    stays_warm(
        "Main.java",
        &java(
            r#"static int total;
        static class Inner { static List<Integer> seen = new ArrayList<>(); }
        public static void main(String[] words) {
            Scanner in = new Scanner(System.in);
            while (in.hasNextInt()) Inner.seen.add(in.nextInt());
            in.close();
            Inner.seen.forEach(number -> total += number);
            System.out.println(total);
            if (total % 2 == 0) { System.out.close(); System.out.println("closed"); return; }
            try { System.exit(0); } finally { System.out.println("never"); } }"#,
        ),
    );
}

#[test]
fn a_java_thread_is_waited_for_and_may_use_the_descriptors() {
    if !has("g++") || !has("javac") {
        return;
    }
    stays_warm(
        "Main.java",
        &java(
            r#"public static void main(String[] words) {
        new Thread(null, () -> {
            Scanner in = new Scanner(new FileInputStream(FileDescriptor.in));
            PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out));
            out.println(in.nextInt() + in.nextInt()); }, "", 1 << 26).start(); }"#,
        ),
    );
}

#[test]
fn java_that_closes_a_descriptor_runs_cold() {
    if !has("g++") || !has("javac") {
        return;
    }
    let source = java(
        r#"public static void main(String[] words) {
        Scanner in = new Scanner(System.in);
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out));
        out.println(in.nextInt() + in.nextInt()); out.close(); }"#,
    );
    // Each case costs a start of Java, so there are fewer than in the other tests.
    let programs = "--generator gen.c --reference ref.c Main.java";
    let stress = format!("stress {programs} --cases 8 --seed 1 -j 1 --time-limit 20s --json");
    let ran = problem().write("Main.java", source).run(&stress).exits(0);
    assert_eq!(moves(&ran), [FRESH], "{}", ran.stderr);
    let run = &ran.json()["runs"][0];
    assert_eq!([&run["warm"], &run["cold"]], [0, 8]);
}
