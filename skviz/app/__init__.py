"""The web app. The server holds only caches; what a tab shows lives in its address."""
