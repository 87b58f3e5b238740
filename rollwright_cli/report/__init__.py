"""What the AI found, for people to read: tables for the terminal, and pages."""
