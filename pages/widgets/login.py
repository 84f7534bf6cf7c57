"""Streamlit's OIDC login, where the owner has set it up."""

import streamlit as st

from ..server.state import has_login, registry


def require_login() -> None:
    """Stops the run unless the visitor is let in."""
    if not has_login() or (st.user.get("is_logged_in") and _is_listed()):
        return
    st.title("markerlab")
    if st.user.get("is_logged_in"):
        st.error("This account is not among this server's users. Ask its owner to add you.")
        show_logout()
    else:
        st.button("Log in", type="primary", on_click=st.login)
    st.stop()


def show_logout() -> None:
    if has_login():
        st.button("Log out", type="tertiary", icon=":material/logout:", on_click=st.logout)


def _is_listed() -> bool:
    users, email = registry().settings.users, str(st.user.get("email", "")).casefold()
    is_verified = st.user.get("email_verified", True) in (True, "true")
    return not users or (
        is_verified and not {email, f"@{email.rpartition('@')[2]}"}.isdisjoint(users)
    )
