# Writes the manual page OUTPUT: TEMPLATE, with VERSION and the subcommands that the program CLEAT declares.
execute_process(COMMAND "${CLEAT}" __manual
                OUTPUT_VARIABLE COMMANDS OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
configure_file("${TEMPLATE}" "${OUTPUT}" @ONLY)
