#!/usr/bin/env python
from autoconference.cli import main

if __name__ == "__main__":
    main()
