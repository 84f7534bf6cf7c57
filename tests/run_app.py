"""For AppTest, which renders nothing from an st.App file."""

from app import main

main()
