"""What users store: session files, and the notes in their state folder."""
