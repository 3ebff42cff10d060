<doxygenlayout version="1.0">
  <navindex>
    <tab type="user" url="../index.html" title="Manual"/>
    <tab type="mainpage" title="API reference"/>
    <tab type="filelist" title="Headers" intro="Each header's page lists the names that it declares."/>
    <tab type="namespacelist" title="Namespaces"/>
    <tab type="classlist" title="Classes"/>
    <tab type="user" url="../search.html" title="Search all text"/>
  </navindex>
  <!-- A header's comment holds the rules for all its names, so it comes first. -->
  <file>
    <detaileddescription/>
    <memberdecl><classes/><concepts/><defines/><typedefs/><enums/><membergroups/><functions/><variables/></memberdecl>
    <memberdef><defines/></memberdef>
  </file>
</doxygenlayout>
