fn main() -> std::process::ExitCode {
    spirit_ext::main()
}
