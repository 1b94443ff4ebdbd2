from reviewmine.cli import main

raise SystemExit(main())
