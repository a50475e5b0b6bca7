flacuda_add_pytest(package_includes test_includes.py)
flacuda_add_pytest(package_installed test_installed.py)
flacuda_add_pytest(package_nvcc test_nvcc.py)
flacuda_add_pytest(package_from_source test_from_source.py slow)
# Both of these install from the build folder, which keeps one manifest.
flacuda_add_pytest(package_deb test_deb.py)
set_tests_properties(package_installed package_deb PROPERTIES RESOURCE_LOCK install)
