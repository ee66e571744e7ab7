fn main() -> std::process::ExitCode {
    twinfall::internal::main()
}
