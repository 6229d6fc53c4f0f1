"""What a request does: check access, call the rules, save. Only visible state goes out."""
