"""Streamlit pieces that pages share. Only they touch `st.session_state`."""
